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
  {
    name: 'angular-material',
    page: 'angular-material.js',
    lacks: ['upload'],
    popups: '[role=listbox], [role=menu], mat-datepicker-content, mat-dialog-container',
  },
  {
    name: 'ionic',
    page: 'ionic.js',
    lacks: ['autocomplete', 'upload', 'table'],
    popups: 'ion-alert, ion-popover, ion-modal, ion-action-sheet',
  },
  {
    name: 'carbon',
    page: 'carbon.jsx',
    lacks: [],
    popups: '.cds--list-box__menu, .flatpickr-calendar.open, .cds--modal.is-visible, .cds--menu--open',
  },
  { name: 'quasar', page: 'quasar.js', lacks: [], popups: '.q-menu, .q-dialog' },
  {
    name: 'naive-ui',
    page: 'naive-ui.js',
    lacks: [],
    popups: '.n-base-select-menu, .n-date-panel, .n-dropdown-menu, .n-dialog',
  },
  { name: 'chakra', page: 'chakra.jsx', lacks: [], popups: '[data-part=content]' },
  {
    name: 'headless-ui',
    page: 'headless-ui.jsx',
    lacks: ['slider', 'date', 'upload', 'table', 'toast'],
    popups: '[role=listbox], [role=menu], .dialog',
  },
  {
    name: 'jquery-ui',
    page: 'jquery-ui.js',
    lacks: ['text', 'switch', 'upload', 'table', 'toast'],
    popups: '.ui-menu, .ui-datepicker, .ui-dialog, .choices__list--dropdown',
  },
]
