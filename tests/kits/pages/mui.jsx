import {
  Autocomplete,
  Box,
  Button,
  Checkbox,
  CssBaseline,
  Dialog,
  DialogActions,
  DialogContent,
  DialogContentText,
  DialogTitle,
  FormControl,
  FormControlLabel,
  FormLabel,
  InputLabel,
  Menu,
  MenuItem,
  Radio,
  RadioGroup,
  Select,
  Slider,
  Snackbar,
  Stack,
  Switch,
  TextField,
  Typography,
  styled,
} from '@mui/material'
import { DataGrid } from '@mui/x-data-grid'
import { DatePicker, LocalizationProvider } from '@mui/x-date-pickers'
import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs'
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
  numberIn,
  record,
} from './app.js'
import { mount, useForm } from './react.js'

const VisuallyHiddenInput = styled('input')({
  clipPath: 'inset(50%)',
  height: 1,
  width: 1,
  overflow: 'hidden',
  position: 'absolute',
  bottom: 0,
  left: 0,
})

function Choice({ id, label, options, ...props }) {
  return (
    <FormControl fullWidth>
      <InputLabel id={`${id}-label`}>{label}</InputLabel>
      <Select labelId={`${id}-label`} id={id} label={label} {...props}>
        {options.map(option => (
          <MenuItem key={option} value={option}>
            {option}
          </MenuItem>
        ))}
      </Select>
    </FormControl>
  )
}

function Profile() {
  const { values, set, onSubmit } = useForm(
    { date: initial.date ? dayjs(initial.date) : null },
    ({ number, date }) => ({ number: numberIn(number), date: date?.format('YYYY-MM-DD') }),
  )
  const field = name => ({ value: values[name], onChange: event => set(name, event.target.value) })
  const toggle = name => ({ checked: values[name], onChange: event => set(name, event.target.checked) })
  return (
    <Stack component="form" spacing={2} onSubmit={onSubmit}>
      <TextField label="Full name" {...field('text')} />
      <TextField label="Quantity" type="number" {...field('number')} />
      <Choice id="plan" label="Plan" options={PLANS} {...field('select')} />
      <Choice id="warehouse" label="Warehouse" options={DEPOTS} {...field('long')} />
      <Choice id="colours" label="Colours" options={COLOURS} multiple {...field('multi')} />
      <Autocomplete
        options={CITIES}
        value={values.autocomplete || null}
        onChange={(_, city) => set('autocomplete', city)}
        renderInput={params => <TextField {...params} label="City" />}
      />
      <FormControlLabel label="Accept terms" control={<Checkbox {...toggle('checkbox')} />} />
      <FormControlLabel label="Newsletter" control={<Switch {...toggle('switch')} />} />
      <FormControl>
        <FormLabel id="shipping-label">Shipping</FormLabel>
        <RadioGroup row aria-labelledby="shipping-label" name="shipping" {...field('radio')}>
          {SHIPPING.map(way => (
            <FormControlLabel key={way} value={way} label={way} control={<Radio />} />
          ))}
        </RadioGroup>
      </FormControl>
      <Box>
        <Typography id="volume-label" gutterBottom>
          Volume
        </Typography>
        <Slider aria-labelledby="volume-label" value={values.slider} onChange={(_, value) => set('slider', value)} />
      </Box>
      <DatePicker label="Start date" value={values.date} onChange={date => set('date', date)} />
      <Button component="label" role={undefined} variant="outlined" tabIndex={-1}>
        Attach file
        <VisuallyHiddenInput type="file" onChange={event => set('upload', fileNames(event.target.files))} />
      </Button>
      <Typography>{values.upload.join(', ')}</Typography>
      <Button type="submit" variant="contained">
        Save profile
      </Button>
    </Stack>
  )
}

function Commands() {
  const [confirming, setConfirming] = useState(false)
  const [anchor, setAnchor] = useState(null)
  const [invited, setInvited] = useState(false)
  return (
    <Stack direction="row" spacing={2}>
      <Button onClick={() => setConfirming(true)}>Delete draft</Button>
      <Dialog open={confirming} onClose={() => setConfirming(false)} aria-labelledby="confirm-title" role="alertdialog">
        <DialogTitle id="confirm-title">Delete this draft?</DialogTitle>
        <DialogContent>
          <DialogContentText>This cannot be undone.</DialogContentText>
        </DialogContent>
        <DialogActions>
          <Button onClick={() => setConfirming(false)} autoFocus>
            Cancel
          </Button>
          <Button
            onClick={() => {
              record('deleted')
              setConfirming(false)
            }}
          >
            Delete
          </Button>
        </DialogActions>
      </Dialog>
      <Button
        aria-haspopup="true"
        aria-expanded={anchor ? 'true' : undefined}
        onClick={event => setAnchor(event.currentTarget)}
      >
        Actions
      </Button>
      <Menu anchorEl={anchor} open={Boolean(anchor)} onClose={() => setAnchor(null)}>
        {ACTIONS.map(action => (
          <MenuItem
            key={action}
            onClick={() => {
              record(action)
              setAnchor(null)
            }}
          >
            {action}
          </MenuItem>
        ))}
      </Menu>
      <Button
        onClick={() => {
          record('invited')
          setInvited(true)
        }}
      >
        Send invite
      </Button>
      <Snackbar open={invited} autoHideDuration={6000} onClose={() => setInvited(false)} message="Invite sent" />
    </Stack>
  )
}

mount(() => (
  <LocalizationProvider dateAdapter={AdapterDayjs}>
    <CssBaseline />
    <Stack spacing={3} sx={{ maxWidth: 640, p: 3 }}>
      <Profile />
      <Commands />
      <Typography variant="h5" component="h2">
        Orders
      </Typography>
      <Box sx={{ height: 400 }}>
        <DataGrid rows={ORDERS} getRowId={row => row.Order} columns={COLUMNS.map(field => ({ field, width: 160 }))} />
      </Box>
    </Stack>
  </LocalizationProvider>
))
