import Select from 'react-select'
import AsyncSelect from 'react-select/async'
import { COLOURS, DEPOTS, PLANS, asOption, citiesLike } from './app.js'
import { mount, useForm } from './react.js'

const SEARCH_MS = 300
const loadCities = text => new Promise(resolve => setTimeout(resolve, SEARCH_MS, citiesLike(text).map(asOption)))

function Profile() {
  const { values, set, onSubmit } = useForm()
  const choice = name => ({
    value: values[name] ? asOption(values[name]) : null,
    onChange: option => set(name, option?.value),
  })
  return (
    <form onSubmit={onSubmit} style={{ display: 'grid', gap: 12, maxWidth: 480, margin: 24, fontFamily: 'sans-serif' }}>
      <label htmlFor="plan">Plan</label>
      <Select inputId="plan" name="plan" options={PLANS.map(asOption)} isSearchable={false} {...choice('select')} />
      <label htmlFor="warehouse">Warehouse</label>
      <Select inputId="warehouse" name="warehouse" options={DEPOTS.map(asOption)} {...choice('long')} />
      <label htmlFor="colours">Colours</label>
      <Select
        inputId="colours"
        name="colours"
        isMulti
        options={COLOURS.map(asOption)}
        value={values.multi.map(asOption)}
        onChange={options =>
          set(
            'multi',
            options.map(option => option.value),
          )
        }
      />
      <label htmlFor="city">City</label>
      <AsyncSelect inputId="city" name="city" cacheOptions loadOptions={loadCities} {...choice('autocomplete')} />
      <button type="submit">Save profile</button>
    </form>
  )
}

mount(Profile)
