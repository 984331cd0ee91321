import {
  App,
  AutoComplete,
  Button,
  Checkbox,
  DatePicker,
  Dropdown,
  Form,
  Input,
  InputNumber,
  Radio,
  Select,
  Slider,
  Space,
  Switch,
  Table,
  Typography,
  Upload,
} from 'antd'
import dayjs from 'dayjs'
import { useState } from 'react'
import {
  ACTIONS,
  COLOURS,
  COLUMNS,
  DEPOTS,
  ORDERS,
  PLANS,
  SHIPPING,
  asOption,
  citiesLike,
  expose,
  fileNames,
  initial,
  record,
  submit,
} from './app.js'
import { mount } from './react.js'

const initialValues = {
  ...initial,
  select: initial.select || undefined,
  long: initial.long || undefined,
  date: initial.date ? dayjs(initial.date) : undefined,
}
const plain = values => ({ ...values, date: values.date?.format('YYYY-MM-DD'), upload: fileNames(values.upload) })

function Profile() {
  const [form] = Form.useForm()
  const [cities, setCities] = useState([])
  expose(() => plain(form.getFieldsValue()))
  return (
    <Form
      form={form}
      name="profile"
      labelCol={{ span: 6 }}
      initialValues={initialValues}
      onFinish={values => submit(plain(values))}
    >
      <Form.Item label="Full name" name="text">
        <Input />
      </Form.Item>
      <Form.Item label="Quantity" name="number">
        <InputNumber min={1} max={99} />
      </Form.Item>
      <Form.Item label="Plan" name="select">
        <Select placeholder="Choose one" options={PLANS.map(asOption)} />
      </Form.Item>
      <Form.Item label="Warehouse" name="long">
        <Select options={DEPOTS.map(asOption)} />
      </Form.Item>
      <Form.Item label="Colours" name="multi">
        <Select mode="multiple" options={COLOURS.map(asOption)} />
      </Form.Item>
      <Form.Item label="City" name="autocomplete">
        <AutoComplete
          options={cities}
          showSearch={{ onSearch: text => setCities(text ? citiesLike(text).map(asOption) : []) }}
        />
      </Form.Item>
      <Form.Item label={null} name="checkbox" valuePropName="checked">
        <Checkbox>Accept terms</Checkbox>
      </Form.Item>
      <Form.Item label="Newsletter" name="switch" valuePropName="checked">
        <Switch />
      </Form.Item>
      <Form.Item label="Shipping" name="radio">
        <Radio.Group options={SHIPPING} />
      </Form.Item>
      <Form.Item label="Volume" name="slider">
        <Slider />
      </Form.Item>
      <Form.Item label="Start date" name="date">
        <DatePicker />
      </Form.Item>
      <Form.Item label="Quote" name="upload" valuePropName="fileList" getValueFromEvent={event => event.fileList}>
        <Upload beforeUpload={() => false}>
          <Button>Attach file</Button>
        </Upload>
      </Form.Item>
      <Form.Item label={null}>
        <Button type="primary" htmlType="submit">
          Save profile
        </Button>
      </Form.Item>
    </Form>
  )
}

function Commands() {
  const { modal, message } = App.useApp()
  const confirm = () =>
    modal.confirm({
      title: 'Delete this draft?',
      content: 'This cannot be undone.',
      okText: 'Delete',
      onOk: () => record('deleted'),
    })
  const menu = { items: ACTIONS.map(key => ({ key, label: key })), onClick: ({ key }) => record(key) }
  return (
    <Space>
      <Button onClick={confirm}>Delete draft</Button>
      <Dropdown menu={menu}>
        <Button>Actions</Button>
      </Dropdown>
      <Button
        onClick={() => {
          record('invited')
          message.success('Invite sent')
        }}
      >
        Send invite
      </Button>
    </Space>
  )
}

mount(() => (
  <App style={{ maxWidth: 640, padding: 24 }}>
    <Profile />
    <Commands />
    <Typography.Title level={2}>Orders</Typography.Title>
    <Table
      dataSource={ORDERS}
      rowKey="Order"
      columns={COLUMNS.map(title => ({ title, dataIndex: title }))}
      pagination={false}
      scroll={{ y: 300 }}
    />
  </App>
))
