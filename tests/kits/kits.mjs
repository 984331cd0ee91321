// Each kit's page, the widgets that it does not have, and its popups. Only the oracle uses the popups' selectors.
export const KITS = [
  { name: 'mui', page: 'mui.jsx', lacks: [], popups: '.MuiModal-root, .MuiPopper-root, .MuiPickerPopper-root' },
  {
    name: 'antd',
    page: 'antd.jsx',
    lacks: [],
    popups: '.ant-select-dropdown, .ant-picker-dropdown, .ant-dropdown, .ant-modal',
  },
  {
    name: 'radix',
    page: 'radix.jsx',
    lacks: ['multi', 'autocomplete', 'date', 'upload'],
    popups: '[role=listbox], [role=menu], [role=alertdialog]',
  },
  { name: 'react-aria', page: 'react-aria.jsx', lacks: [], popups: '.react-aria-Popover, .react-aria-Modal' },
  {
    name: 'react-select',
    page: 'react-select.jsx',
    lacks: 'text number checkbox switch radio slider date upload table dialog menu toast'.split(' '),
    popups: '[role=listbox]',
  },
]
