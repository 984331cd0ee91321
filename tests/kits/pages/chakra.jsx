import {
  Button,
  ChakraProvider,
  Checkbox,
  Combobox,
  DatePicker,
  Dialog,
  Field,
  Fieldset,
  FileUpload,
  HStack,
  Heading,
  Input,
  Menu,
  NumberInput,
  Portal,
  RadioGroup,
  Select,
  Slider,
  Stack,
  Switch,
  Table,
  Toast,
  Toaster,
  createListCollection,
  createToaster,
  defaultSystem,
  parseDate,
  useFilter,
  useListCollection,
} from '@chakra-ui/react'
import {
  ACTIONS,
  CITIES,
  COLOURS,
  COLUMNS,
  DEPOTS,
  ORDERS,
  PLANS,
  SHIPPING,
  asOption,
  fileNames,
  initial,
  numberIn,
  record,
} from './app.js'
import { mount, useForm } from './react.js'

const toaster = createToaster({ placement: 'bottom-end' })
const [plans, depots, colours] = [PLANS, DEPOTS, COLOURS].map(labels =>
  createListCollection({ items: labels.map(asOption) }),
)

function Choice({ label, ...props }) {
  return (
    <Select.Root {...props}>
      <Select.HiddenSelect />
      <Select.Label>{label}</Select.Label>
      <Select.Control>
        <Select.Trigger>
          <Select.ValueText placeholder="Choose" />
        </Select.Trigger>
        <Select.IndicatorGroup>
          <Select.Indicator />
        </Select.IndicatorGroup>
      </Select.Control>
      <Portal>
        <Select.Positioner>
          <Select.Content>
            {props.collection.items.map(item => (
              <Select.Item item={item} key={item.value}>
                {item.label}
                <Select.ItemIndicator />
              </Select.Item>
            ))}
          </Select.Content>
        </Select.Positioner>
      </Portal>
    </Select.Root>
  )
}

function City(props) {
  const { contains } = useFilter({ sensitivity: 'base' })
  const { collection, filter } = useListCollection({ initialItems: CITIES.map(asOption), filter: contains })
  return (
    <Combobox.Root collection={collection} onInputValueChange={({ inputValue }) => filter(inputValue)} {...props}>
      <Combobox.Label>City</Combobox.Label>
      <Combobox.Control>
        <Combobox.Input placeholder="Type to search" />
        <Combobox.IndicatorGroup>
          <Combobox.ClearTrigger />
          <Combobox.Trigger />
        </Combobox.IndicatorGroup>
      </Combobox.Control>
      <Portal>
        <Combobox.Positioner>
          <Combobox.Content>
            <Combobox.Empty>No items found</Combobox.Empty>
            {collection.items.map(item => (
              <Combobox.Item item={item} key={item.value}>
                {item.label}
                <Combobox.ItemIndicator />
              </Combobox.Item>
            ))}
          </Combobox.Content>
        </Combobox.Positioner>
      </Portal>
    </Combobox.Root>
  )
}

const StartDate = props => (
  <DatePicker.Root {...props}>
    <DatePicker.Label>Start date</DatePicker.Label>
    <DatePicker.Control>
      <DatePicker.Input />
      <DatePicker.IndicatorGroup>
        <DatePicker.Trigger>▼</DatePicker.Trigger>
      </DatePicker.IndicatorGroup>
    </DatePicker.Control>
    <Portal>
      <DatePicker.Positioner>
        <DatePicker.Content>
          <DatePicker.View view="day">
            <DatePicker.Header />
            <DatePicker.DayTable />
          </DatePicker.View>
          <DatePicker.View view="month">
            <DatePicker.Header />
            <DatePicker.MonthTable />
          </DatePicker.View>
          <DatePicker.View view="year">
            <DatePicker.Header />
            <DatePicker.YearTable />
          </DatePicker.View>
        </DatePicker.Content>
      </DatePicker.Positioner>
    </Portal>
  </DatePicker.Root>
)

function Profile() {
  const { values, set, onSubmit } = useForm(
    { number: String(initial.number), date: initial.date && parseDate(initial.date) },
    ({ number, date }) => ({ number: numberIn(number), date: date?.toString() }),
  )
  const field = name => ({ value: values[name], onValueChange: ({ value }) => set(name, value) })
  const single = name => ({
    value: values[name] ? [values[name]] : [],
    onValueChange: ({ value }) => set(name, value[0]),
  })
  const toggle = name => ({ checked: values[name], onCheckedChange: ({ checked }) => set(name, checked) })
  return (
    <Stack as="form" gap="4" onSubmit={onSubmit}>
      <Field.Root>
        <Field.Label>Full name</Field.Label>
        <Input value={values.text} onChange={event => set('text', event.target.value)} />
      </Field.Root>
      <Field.Root>
        <Field.Label>Quantity</Field.Label>
        <NumberInput.Root {...field('number')}>
          <NumberInput.Control />
          <NumberInput.Input />
        </NumberInput.Root>
      </Field.Root>
      <Choice label="Plan" collection={plans} {...single('select')} />
      <Choice label="Warehouse" collection={depots} {...single('long')} />
      <Choice label="Colours" collection={colours} multiple {...field('multi')} />
      <City {...single('autocomplete')} />
      <Checkbox.Root {...toggle('checkbox')}>
        <Checkbox.HiddenInput />
        <Checkbox.Control />
        <Checkbox.Label>Accept terms</Checkbox.Label>
      </Checkbox.Root>
      <Switch.Root {...toggle('switch')}>
        <Switch.HiddenInput />
        <Switch.Control />
        <Switch.Label>Newsletter</Switch.Label>
      </Switch.Root>
      <Fieldset.Root>
        <Fieldset.Legend>Shipping</Fieldset.Legend>
        <RadioGroup.Root {...field('radio')}>
          <HStack gap="6">
            {SHIPPING.map(way => (
              <RadioGroup.Item key={way} value={way}>
                <RadioGroup.ItemHiddenInput />
                <RadioGroup.ItemIndicator />
                <RadioGroup.ItemText>{way}</RadioGroup.ItemText>
              </RadioGroup.Item>
            ))}
          </HStack>
        </RadioGroup.Root>
      </Fieldset.Root>
      <Slider.Root value={[values.slider]} onValueChange={({ value }) => set('slider', value[0])}>
        <Slider.Label>Volume</Slider.Label>
        <Slider.Control>
          <Slider.Track>
            <Slider.Range />
          </Slider.Track>
          <Slider.Thumbs />
        </Slider.Control>
      </Slider.Root>
      <StartDate {...single('date')} />
      <FileUpload.Root onFileChange={({ acceptedFiles }) => set('upload', fileNames(acceptedFiles))}>
        <FileUpload.HiddenInput />
        <FileUpload.Trigger asChild>
          <Button variant="outline">Attach file</Button>
        </FileUpload.Trigger>
        <FileUpload.List />
      </FileUpload.Root>
      <Button type="submit">Save profile</Button>
    </Stack>
  )
}

const Commands = () => (
  <HStack>
    <Dialog.Root role="alertdialog">
      <Dialog.Trigger asChild>
        <Button variant="outline">Delete draft</Button>
      </Dialog.Trigger>
      <Portal>
        <Dialog.Backdrop />
        <Dialog.Positioner>
          <Dialog.Content>
            <Dialog.Header>
              <Dialog.Title>Delete this draft?</Dialog.Title>
            </Dialog.Header>
            <Dialog.Body>This cannot be undone.</Dialog.Body>
            <Dialog.Footer>
              <Dialog.ActionTrigger asChild>
                <Button variant="outline">Cancel</Button>
              </Dialog.ActionTrigger>
              <Dialog.ActionTrigger asChild>
                <Button colorPalette="red" onClick={() => record('deleted')}>
                  Delete
                </Button>
              </Dialog.ActionTrigger>
            </Dialog.Footer>
          </Dialog.Content>
        </Dialog.Positioner>
      </Portal>
    </Dialog.Root>
    <Menu.Root onSelect={({ value }) => record(value)}>
      <Menu.Trigger asChild>
        <Button variant="outline">Actions</Button>
      </Menu.Trigger>
      <Portal>
        <Menu.Positioner>
          <Menu.Content>
            {ACTIONS.map(action => (
              <Menu.Item key={action} value={action}>
                {action}
              </Menu.Item>
            ))}
          </Menu.Content>
        </Menu.Positioner>
      </Portal>
    </Menu.Root>
    <Button
      variant="outline"
      onClick={() => {
        record('invited')
        toaster.create({ title: 'Invite sent' })
      }}
    >
      Send invite
    </Button>
    <Portal>
      <Toaster toaster={toaster}>
        {toast => (
          <Toast.Root width="sm">
            <Toast.Title>{toast.title}</Toast.Title>
          </Toast.Root>
        )}
      </Toaster>
    </Portal>
  </HStack>
)

mount(() => (
  <ChakraProvider value={defaultSystem}>
    <Stack gap="6" maxWidth="640px" padding="6">
      <Profile />
      <Commands />
      <Heading>Orders</Heading>
      <Table.Root>
        <Table.Header>
          <Table.Row>
            {COLUMNS.map(column => (
              <Table.ColumnHeader key={column}>{column}</Table.ColumnHeader>
            ))}
          </Table.Row>
        </Table.Header>
        <Table.Body>
          {ORDERS.map(order => (
            <Table.Row key={order.Order}>
              {COLUMNS.map(column => (
                <Table.Cell key={column}>{order[column]}</Table.Cell>
              ))}
            </Table.Row>
          ))}
        </Table.Body>
      </Table.Root>
    </Stack>
  </ChakraProvider>
))
