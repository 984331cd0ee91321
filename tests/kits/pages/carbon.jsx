import '@carbon/styles/css/styles.min.css'
import {
  Button,
  Checkbox,
  ComboBox,
  DataTable,
  DatePicker,
  DatePickerInput,
  Dropdown,
  FileUploader,
  Form,
  MenuButton,
  MenuItem,
  Modal,
  MultiSelect,
  NumberInput,
  RadioButton,
  RadioButtonGroup,
  Slider,
  Stack,
  Table,
  TableBody,
  TableCell,
  TableContainer,
  TableHead,
  TableHeader,
  TableRow,
  TextInput,
  ToastNotification,
  Toggle,
} from '@carbon/react'
import dayjs from 'dayjs'
import { useState } from 'react'
import {
  ACTIONS,
  CITIES,
  COLOURS,
  COLUMNS,
  DEPOTS,
  ORDERS,
  PLANS,
  SHIPPING,
  fileNames,
  initial,
  isoDate,
  numberIn,
  record,
} from './app.js'
import { mount, useForm } from './react.js'

const ROWS = ORDERS.map(order => ({ id: order.Order, ...order }))
const HEADERS = COLUMNS.map(key => ({ key, header: key }))
const firstDate = initial.date ? dayjs(initial.date).format('MM/DD/YYYY') : undefined

function Profile() {
  const { values, set, onSubmit } = useForm({}, ({ number }) => ({ number: numberIn(number) }))
  const choice = name => ({
    selectedItem: values[name] || null,
    onChange: ({ selectedItem }) => set(name, selectedItem),
  })
  return (
    <Form onSubmit={onSubmit}>
      <Stack gap={6}>
        <TextInput
          id="name"
          labelText="Full name"
          value={values.text}
          onChange={event => set('text', event.target.value)}
        />
        <NumberInput
          id="quantity"
          label="Quantity"
          min={1}
          max={99}
          value={values.number}
          onChange={(_, { value }) => set('number', value)}
        />
        <Dropdown id="plan" titleText="Plan" label="Choose one" items={PLANS} {...choice('select')} />
        <Dropdown id="warehouse" titleText="Warehouse" label="Choose one" items={DEPOTS} {...choice('long')} />
        <MultiSelect
          id="colours"
          titleText="Colours"
          label={values.multi.join(', ') || 'Choose some'}
          items={COLOURS}
          selectedItems={values.multi}
          onChange={({ selectedItems }) => set('multi', selectedItems)}
        />
        <ComboBox id="city" titleText="City" items={CITIES} {...choice('autocomplete')} />
        <Checkbox
          id="terms"
          labelText="Accept terms"
          checked={values.checkbox}
          onChange={(_, { checked }) => set('checkbox', checked)}
        />
        <Toggle id="news" labelText="Newsletter" toggled={values.switch} onToggle={on => set('switch', on)} />
        <RadioButtonGroup
          name="shipping"
          legendText="Shipping"
          valueSelected={values.radio}
          onChange={way => set('radio', way)}
        >
          {SHIPPING.map(way => (
            <RadioButton key={way} id={way} value={way} labelText={way} />
          ))}
        </RadioButtonGroup>
        <Slider
          labelText="Volume"
          min={0}
          max={100}
          value={values.slider}
          onChange={({ value }) => set('slider', value)}
        />
        <DatePicker
          datePickerType="single"
          value={firstDate}
          onChange={([date]) => set('date', date && dayjs(date).format('YYYY-MM-DD'))}
        >
          {/* The picker's onChange misses a date that is typed and then left. */}
          <DatePickerInput
            id="start"
            labelText="Start date"
            placeholder="mm/dd/yyyy"
            onChange={event => set('date', isoDate(event.target.value))}
          />
        </DatePicker>
        <FileUploader
          labelTitle="Quote"
          buttonLabel="Attach file"
          filenameStatus="edit"
          iconDescription="Remove file"
          onChange={event => set('upload', fileNames(event.target.files))}
        />
        <Button type="submit">Save profile</Button>
      </Stack>
    </Form>
  )
}

function Commands() {
  const [confirming, setConfirming] = useState(false)
  const [invited, setInvited] = useState(false)
  return (
    <div style={{ display: 'flex', gap: 8 }}>
      <Button onClick={() => setConfirming(true)}>Delete draft</Button>
      <Modal
        open={confirming}
        danger
        modalHeading="Delete this draft?"
        primaryButtonText="Delete"
        secondaryButtonText="Cancel"
        onRequestClose={() => setConfirming(false)}
        onRequestSubmit={() => {
          record('deleted')
          setConfirming(false)
        }}
      >
        This cannot be undone.
      </Modal>
      <MenuButton label="Actions">
        {ACTIONS.map(action => (
          <MenuItem key={action} label={action} onClick={() => record(action)} />
        ))}
      </MenuButton>
      <Button
        onClick={() => {
          record('invited')
          setInvited(true)
        }}
      >
        Send invite
      </Button>
      {invited && (
        <ToastNotification
          kind="success"
          title="Invite sent"
          timeout={5000}
          style={{ position: 'fixed', top: 16, right: 16 }}
        />
      )}
    </div>
  )
}

const Orders = () => (
  <DataTable rows={ROWS} headers={HEADERS}>
    {({ rows, headers, getTableProps, getHeaderProps, getRowProps }) => (
      <TableContainer title="Orders">
        <Table {...getTableProps()}>
          <TableHead>
            <TableRow>
              {headers.map(header => (
                <TableHeader {...getHeaderProps({ header })} key={header.key}>
                  {header.header}
                </TableHeader>
              ))}
            </TableRow>
          </TableHead>
          <TableBody>
            {rows.map(row => (
              <TableRow {...getRowProps({ row })} key={row.id}>
                {row.cells.map(cell => (
                  <TableCell key={cell.id}>{cell.value}</TableCell>
                ))}
              </TableRow>
            ))}
          </TableBody>
        </Table>
      </TableContainer>
    )}
  </DataTable>
)

mount(() => (
  <div style={{ display: 'grid', gap: 24, maxWidth: 640, padding: 24 }}>
    <Profile />
    <Commands />
    <Orders />
  </div>
))
