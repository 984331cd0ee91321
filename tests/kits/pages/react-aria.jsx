import './react-aria.css'
import { parseDate } from '@internationalized/date'
import {
  Button,
  Calendar,
  CalendarCell,
  CalendarGrid,
  Cell,
  Checkbox,
  Column,
  ComboBox,
  DateInput,
  DatePicker,
  DateSegment,
  Dialog,
  DialogTrigger,
  FileTrigger,
  Form,
  Group,
  Heading,
  Input,
  Label,
  ListBox,
  ListBoxItem,
  ListLayout,
  Menu,
  MenuItem,
  MenuTrigger,
  Modal,
  NumberField,
  Popover,
  Radio,
  RadioGroup,
  Row,
  Select,
  SelectValue,
  Slider,
  SliderOutput,
  SliderThumb,
  SliderTrack,
  Switch,
  Table,
  TableBody,
  TableHeader,
  Text,
  TextField,
  UNSTABLE_Toast as Toast,
  UNSTABLE_ToastContent as ToastContent,
  UNSTABLE_ToastQueue as ToastQueue,
  UNSTABLE_ToastRegion as ToastRegion,
  Virtualizer,
} from 'react-aria-components'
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
  record,
} from './app.js'
import { mount, useForm } from './react.js'

const toasts = new ToastQueue()

const Options = ({ of }) => (
  <ListBox items={of.map(id => ({ id }))}>{({ id }) => <ListBoxItem>{id}</ListBoxItem>}</ListBox>
)

function Choice({ label, children, ...props }) {
  return (
    <Select {...props}>
      <Label>{label}</Label>
      <Button>
        <SelectValue />
        <span aria-hidden="true">▼</span>
      </Button>
      <Popover>{children}</Popover>
    </Select>
  )
}

function Profile() {
  const { values, set, onSubmit } = useForm({ date: initial.date ? parseDate(initial.date) : null }, ({ date }) => ({
    date: date?.toString(),
  }))
  const field = name => ({ value: values[name], onChange: value => set(name, value) })
  const choice = name => ({ ...field(name), value: values[name] || null })
  const toggle = name => ({ isSelected: values[name], onChange: selected => set(name, selected) })
  return (
    <Form onSubmit={onSubmit}>
      <TextField {...field('text')}>
        <Label>Full name</Label>
        <Input />
      </TextField>
      <NumberField minValue={1} {...field('number')}>
        <Label>Quantity</Label>
        <Group>
          <Button slot="decrement">-</Button>
          <Input />
          <Button slot="increment">+</Button>
        </Group>
      </NumberField>
      <Choice label="Plan" {...choice('select')}>
        <Options of={PLANS} />
      </Choice>
      <Choice label="Warehouse" {...choice('long')}>
        <Virtualizer layout={ListLayout} layoutOptions={{ rowHeight: 32 }}>
          <Options of={DEPOTS} />
        </Virtualizer>
      </Choice>
      <Choice label="Colours" selectionMode="multiple" {...field('multi')}>
        <Options of={COLOURS} />
      </Choice>
      <ComboBox {...choice('autocomplete')}>
        <Label>City</Label>
        <div>
          <Input />
          <Button>▼</Button>
        </div>
        <Popover>
          <ListBox>
            {CITIES.map(city => (
              <ListBoxItem key={city} id={city}>
                {city}
              </ListBoxItem>
            ))}
          </ListBox>
        </Popover>
      </ComboBox>
      <Checkbox {...toggle('checkbox')}>
        <div className="indicator" />
        Accept terms
      </Checkbox>
      <Switch {...toggle('switch')}>
        <div className="indicator" />
        Newsletter
      </Switch>
      <RadioGroup {...field('radio')}>
        <Label>Shipping</Label>
        {SHIPPING.map(way => (
          <Radio key={way} value={way}>
            <div className="indicator" />
            {way}
          </Radio>
        ))}
      </RadioGroup>
      <Slider {...field('slider')}>
        <Label>Volume</Label>
        <SliderOutput />
        <SliderTrack>
          <SliderThumb />
        </SliderTrack>
      </Slider>
      <DatePicker {...field('date')}>
        <Label>Start date</Label>
        <Group>
          <DateInput>{segment => <DateSegment segment={segment} />}</DateInput>
          <Button>▼</Button>
        </Group>
        <Popover>
          <Dialog>
            <Calendar>
              <header>
                <Button slot="previous">◀</Button>
                <Heading />
                <Button slot="next">▶</Button>
              </header>
              <CalendarGrid>{date => <CalendarCell date={date} />}</CalendarGrid>
            </Calendar>
          </Dialog>
        </Popover>
      </DatePicker>
      <div>
        <FileTrigger onSelect={files => set('upload', fileNames(files))}>
          <Button>Attach file</Button>
        </FileTrigger>
        {values.upload.join(', ')}
      </div>
      <Button type="submit">Save profile</Button>
    </Form>
  )
}

const Commands = () => (
  <p>
    <DialogTrigger>
      <Button>Delete draft</Button>
      <Modal>
        <Dialog role="alertdialog">
          <Heading slot="title">Delete this draft?</Heading>
          <p>This cannot be undone.</p>
          <Button slot="close">Cancel</Button>
          <Button slot="close" onPress={() => record('deleted')}>
            Delete
          </Button>
        </Dialog>
      </Modal>
    </DialogTrigger>
    <MenuTrigger>
      <Button>Actions</Button>
      <Popover>
        <Menu onAction={action => record(action)}>
          {ACTIONS.map(action => (
            <MenuItem key={action} id={action}>
              {action}
            </MenuItem>
          ))}
        </Menu>
      </Popover>
    </MenuTrigger>
    <Button
      onPress={() => {
        record('invited')
        toasts.add('Invite sent', { timeout: 5000 })
      }}
    >
      Send invite
    </Button>
  </p>
)

mount(() => (
  <>
    <Profile />
    <Commands />
    <h2>Orders</h2>
    <Table aria-label="Orders">
      <TableHeader>
        {COLUMNS.map(column => (
          <Column key={column} isRowHeader={column === 'Order'}>
            {column}
          </Column>
        ))}
      </TableHeader>
      <TableBody>
        {ORDERS.map(order => (
          <Row key={order.Order}>
            {COLUMNS.map(column => (
              <Cell key={column}>{order[column]}</Cell>
            ))}
          </Row>
        ))}
      </TableBody>
    </Table>
    <ToastRegion queue={toasts}>
      {({ toast }) => (
        <Toast toast={toast}>
          <ToastContent>
            <Text slot="title">{toast.content}</Text>
          </ToastContent>
          <Button slot="close">×</Button>
        </Toast>
      )}
    </ToastRegion>
  </>
))
