// Radix Themes, which is the primitives with their makers' styles, and the Toast primitive, which Themes lacks.
import '@radix-ui/themes/styles.css'
import {
  AlertDialog,
  Button,
  Card,
  Checkbox,
  DropdownMenu,
  Flex,
  Heading,
  RadioGroup,
  Select,
  Slider,
  Switch,
  Table,
  Text,
  TextField,
  Theme,
} from '@radix-ui/themes'
import { Label, Toast } from 'radix-ui'
import { useState } from 'react'
import { ACTIONS, COLUMNS, DEPOTS, ORDERS, PLANS, SHIPPING, numberIn, record } from './app.js'
import { mount, useForm } from './react.js'

function Choice({ id, label, options, ...props }) {
  return (
    <Flex direction="column" gap="1">
      <Label.Root htmlFor={id}>{label}</Label.Root>
      <Select.Root {...props}>
        <Select.Trigger id={id} placeholder="Choose one" />
        <Select.Content>
          {options.map(option => (
            <Select.Item key={option} value={option}>
              {option}
            </Select.Item>
          ))}
        </Select.Content>
      </Select.Root>
    </Flex>
  )
}

function Profile() {
  const { values, set, onSubmit } = useForm({}, ({ number }) => ({ number: numberIn(number) }))
  const field = name => ({ value: values[name], onChange: event => set(name, event.target.value) })
  const choice = name => ({ value: values[name], onValueChange: value => set(name, value) })
  const toggle = name => ({ checked: values[name], onCheckedChange: checked => set(name, checked) })
  return (
    <form onSubmit={onSubmit}>
      <Flex direction="column" gap="4">
        <label>
          <Text as="div" mb="1">
            Full name
          </Text>
          <TextField.Root {...field('text')} />
        </label>
        <label>
          <Text as="div" mb="1">
            Quantity
          </Text>
          <TextField.Root type="number" {...field('number')} />
        </label>
        <Choice id="plan" label="Plan" options={PLANS} {...choice('select')} />
        <Choice id="warehouse" label="Warehouse" options={DEPOTS} {...choice('long')} />
        <Text as="label">
          <Flex gap="2">
            <Checkbox {...toggle('checkbox')} />
            Accept terms
          </Flex>
        </Text>
        <Text as="label">
          <Flex gap="2">
            <Switch {...toggle('switch')} />
            Newsletter
          </Flex>
        </Text>
        <Text>Shipping</Text>
        <RadioGroup.Root name="shipping" {...choice('radio')}>
          {SHIPPING.map(way => (
            <RadioGroup.Item key={way} value={way}>
              {way}
            </RadioGroup.Item>
          ))}
        </RadioGroup.Root>
        <Flex direction="column" gap="2">
          <Text>Volume</Text>
          <Slider value={[values.slider]} onValueChange={([value]) => set('slider', value)} />
        </Flex>
        <Button type="submit">Save profile</Button>
      </Flex>
    </form>
  )
}

function Commands() {
  const [invited, setInvited] = useState(false)
  return (
    <Flex gap="3">
      <AlertDialog.Root>
        <AlertDialog.Trigger>
          <Button color="red">Delete draft</Button>
        </AlertDialog.Trigger>
        <AlertDialog.Content maxWidth="450px">
          <AlertDialog.Title>Delete this draft?</AlertDialog.Title>
          <AlertDialog.Description>This cannot be undone.</AlertDialog.Description>
          <Flex gap="3" mt="4" justify="end">
            <AlertDialog.Cancel>
              <Button variant="soft">Cancel</Button>
            </AlertDialog.Cancel>
            <AlertDialog.Action>
              <Button color="red" onClick={() => record('deleted')}>
                Delete
              </Button>
            </AlertDialog.Action>
          </Flex>
        </AlertDialog.Content>
      </AlertDialog.Root>
      <DropdownMenu.Root>
        <DropdownMenu.Trigger>
          <Button variant="soft">
            Actions
            <DropdownMenu.TriggerIcon />
          </Button>
        </DropdownMenu.Trigger>
        <DropdownMenu.Content>
          {ACTIONS.map(action => (
            <DropdownMenu.Item key={action} onSelect={() => record(action)}>
              {action}
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Root>
      <Toast.Provider>
        <Button
          onClick={() => {
            record('invited')
            setInvited(true)
          }}
        >
          Send invite
        </Button>
        <Toast.Root open={invited} onOpenChange={setInvited}>
          <Card>
            <Toast.Title>Invite sent</Toast.Title>
          </Card>
        </Toast.Root>
        <Toast.Viewport style={{ position: 'fixed', right: 24, bottom: 24, listStyle: 'none' }} />
      </Toast.Provider>
    </Flex>
  )
}

mount(() => (
  <Theme>
    <Flex direction="column" gap="5" p="5" maxWidth="640px">
      <Profile />
      <Commands />
      <Heading as="h2">Orders</Heading>
      <Table.Root>
        <Table.Header>
          <Table.Row>
            {COLUMNS.map(column => (
              <Table.ColumnHeaderCell key={column}>{column}</Table.ColumnHeaderCell>
            ))}
          </Table.Row>
        </Table.Header>
        <Table.Body>
          {ORDERS.map(order => (
            <Table.Row key={order.Order}>
              <Table.RowHeaderCell>{order.Order}</Table.RowHeaderCell>
              <Table.Cell>{order.Customer}</Table.Cell>
              <Table.Cell>{order.Amount}</Table.Cell>
            </Table.Row>
          ))}
        </Table.Body>
      </Table.Root>
    </Flex>
  </Theme>
))
