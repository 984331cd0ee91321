import './headless-ui.css'
import {
  Button,
  Checkbox,
  Combobox,
  ComboboxInput,
  ComboboxOption,
  ComboboxOptions,
  Description,
  Dialog,
  DialogPanel,
  DialogTitle,
  Field,
  Fieldset,
  Input,
  Label,
  Legend,
  Listbox,
  ListboxButton,
  ListboxOption,
  ListboxOptions,
  Menu,
  MenuButton,
  MenuItem,
  MenuItems,
  Radio,
  RadioGroup,
  Switch,
} from '@headlessui/react'
import { useState } from 'react'
import { ACTIONS, COLOURS, DEPOTS, PLANS, SHIPPING, citiesLike, numberIn, record } from './app.js'
import { mount, useForm } from './react.js'

const Choice = ({ label, options, ...props }) => (
  <Field className="field">
    <Label>{label}</Label>
    <Listbox {...props}>
      <ListboxButton>{[props.value].flat().join(', ') || 'Choose'}</ListboxButton>
      <ListboxOptions anchor="bottom" className="popup">
        {options.map(option => (
          <ListboxOption key={option} value={option}>
            {option}
          </ListboxOption>
        ))}
      </ListboxOptions>
    </Listbox>
  </Field>
)

function Profile() {
  const { values, set, onSubmit } = useForm({}, ({ number }) => ({ number: numberIn(number) }))
  const [query, setQuery] = useState('')
  const field = name => ({ value: values[name], onChange: event => set(name, event.target.value) })
  const choice = name => ({ value: values[name], onChange: value => set(name, value) })
  const toggle = name => ({ checked: values[name], onChange: checked => set(name, checked) })
  return (
    <form onSubmit={onSubmit}>
      <Field className="field">
        <Label>Full name</Label>
        <Input {...field('text')} />
      </Field>
      <Field className="field">
        <Label>Quantity</Label>
        <Input type="number" {...field('number')} />
      </Field>
      <Choice label="Plan" options={PLANS} {...choice('select')} />
      <Choice label="Warehouse" options={DEPOTS} {...choice('long')} />
      <Choice label="Colours" options={COLOURS} multiple {...choice('multi')} />
      <Field className="field">
        <Label>City</Label>
        <Combobox {...choice('autocomplete')} onClose={() => setQuery('')}>
          <ComboboxInput onChange={event => setQuery(event.target.value)} />
          <ComboboxOptions anchor="bottom" className="popup">
            {citiesLike(query).map(city => (
              <ComboboxOption key={city} value={city}>
                {city}
              </ComboboxOption>
            ))}
          </ComboboxOptions>
        </Combobox>
      </Field>
      <Field>
        <Checkbox className="box" {...toggle('checkbox')} />
        <Label>Accept terms</Label>
      </Field>
      <Field>
        <Switch className="box" {...toggle('switch')} />
        <Label>Newsletter</Label>
      </Field>
      <Fieldset>
        <Legend>Shipping</Legend>
        <RadioGroup {...choice('radio')}>
          {SHIPPING.map(way => (
            <Field key={way}>
              <Radio className="box" value={way} />
              <Label>{way}</Label>
            </Field>
          ))}
        </RadioGroup>
      </Fieldset>
      <Button type="submit">Save profile</Button>
    </form>
  )
}

function Commands() {
  const [confirming, setConfirming] = useState(false)
  return (
    <>
      <Button onClick={() => setConfirming(true)}>Delete draft</Button>
      <Dialog open={confirming} onClose={() => setConfirming(false)}>
        <div className="backdrop">
          <DialogPanel className="dialog">
            <DialogTitle>Delete this draft?</DialogTitle>
            <Description>This cannot be undone.</Description>
            <Button onClick={() => setConfirming(false)}>Cancel</Button>
            <Button
              onClick={() => {
                record('deleted')
                setConfirming(false)
              }}
            >
              Delete
            </Button>
          </DialogPanel>
        </div>
      </Dialog>
      <Menu>
        <MenuButton>Actions</MenuButton>
        <MenuItems anchor="bottom" className="popup">
          {ACTIONS.map(action => (
            <MenuItem key={action}>
              <button onClick={() => record(action)}>{action}</button>
            </MenuItem>
          ))}
        </MenuItems>
      </Menu>
    </>
  )
}

mount(() => (
  <>
    <Profile />
    <Commands />
  </>
))
