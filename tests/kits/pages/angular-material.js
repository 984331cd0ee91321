// The compiler comes first: it compiles the templates, Angular Material's too, in the page.
import '@angular/compiler'
import '@angular/material/prebuilt-themes/azure-blue.css'
import { Component, enableProdMode, inject } from '@angular/core'
import { FormControl, FormGroup, ReactiveFormsModule } from '@angular/forms'
import { MatAutocompleteModule } from '@angular/material/autocomplete'
import { MatButtonModule } from '@angular/material/button'
import { MatCheckboxModule } from '@angular/material/checkbox'
import { provideNativeDateAdapter } from '@angular/material/core'
import { MatDatepickerModule } from '@angular/material/datepicker'
import { MatDialog, MatDialogModule } from '@angular/material/dialog'
import { MatInputModule } from '@angular/material/input'
import { MatMenuModule } from '@angular/material/menu'
import { MatRadioModule } from '@angular/material/radio'
import { MatSelectModule } from '@angular/material/select'
import { MatSlideToggleModule } from '@angular/material/slide-toggle'
import { MatSliderModule } from '@angular/material/slider'
import { MatSnackBar } from '@angular/material/snack-bar'
import { MatTableModule } from '@angular/material/table'
import { bootstrapApplication } from '@angular/platform-browser'
import dayjs from 'dayjs'
import * as app from './app.js'

const ConfirmDialog = Component({
  selector: 'confirm-dialog',
  imports: [MatButtonModule, MatDialogModule],
  template: `
    <h2 mat-dialog-title>Delete this draft?</h2>
    <mat-dialog-content>This cannot be undone.</mat-dialog-content>
    <mat-dialog-actions>
      <button matButton mat-dialog-close>Cancel</button>
      <button matButton [mat-dialog-close]="true" cdkFocusInitial>Delete</button>
    </mat-dialog-actions>`,
})(class {})

class Profile {
  app = app
  dialog = inject(MatDialog)
  snackBar = inject(MatSnackBar)

  constructor() {
    const values = { ...app.initial, date: app.initial.date ? dayjs(app.initial.date).toDate() : null }
    const controls = Object.entries(values).map(([name, value]) => [name, new FormControl(value)])
    this.form = new FormGroup(Object.fromEntries(controls))
    app.expose(() => this.values())
  }

  values() {
    const { date } = this.form.value
    return { ...this.form.value, date: date && dayjs(date).format('YYYY-MM-DD') }
  }

  confirm() {
    this.dialog
      .open(ConfirmDialog)
      .afterClosed()
      .subscribe(confirmed => confirmed && app.record('deleted'))
  }

  invite() {
    app.record('invited')
    this.snackBar.open('Invite sent', undefined, { duration: 5000 })
  }
}

Component({
  selector: '#app',
  imports: [
    MatAutocompleteModule,
    MatButtonModule,
    MatCheckboxModule,
    MatDatepickerModule,
    MatInputModule,
    MatMenuModule,
    MatRadioModule,
    MatSelectModule,
    MatSlideToggleModule,
    MatSliderModule,
    MatTableModule,
    ReactiveFormsModule,
  ],
  styles:
    ':host { display: block; max-width: 640px; margin: 24px; font-family: sans-serif } form { display: grid; gap: 8px }',
  template: `
    <form [formGroup]="form" (ngSubmit)="app.submit(values())">
      <mat-form-field><mat-label>Full name</mat-label><input matInput formControlName="text"></mat-form-field>
      <mat-form-field>
        <mat-label>Quantity</mat-label><input matInput type="number" formControlName="number">
      </mat-form-field>
      <mat-form-field>
        <mat-label>Plan</mat-label>
        <mat-select formControlName="select">
          @for (plan of app.PLANS; track plan) { <mat-option [value]="plan">{{ plan }}</mat-option> }
        </mat-select>
      </mat-form-field>
      <mat-form-field>
        <mat-label>Warehouse</mat-label>
        <mat-select formControlName="long">
          @for (depot of app.DEPOTS; track depot) { <mat-option [value]="depot">{{ depot }}</mat-option> }
        </mat-select>
      </mat-form-field>
      <mat-form-field>
        <mat-label>Colours</mat-label>
        <mat-select formControlName="multi" multiple>
          @for (colour of app.COLOURS; track colour) { <mat-option [value]="colour">{{ colour }}</mat-option> }
        </mat-select>
      </mat-form-field>
      <mat-form-field>
        <mat-label>City</mat-label>
        <input #search type="text" matInput formControlName="autocomplete" [matAutocomplete]="cities">
        <mat-autocomplete #cities="matAutocomplete" requireSelection>
          @for (city of app.citiesLike(search.value); track city) { <mat-option [value]="city">{{ city }}</mat-option> }
        </mat-autocomplete>
      </mat-form-field>
      <mat-checkbox formControlName="checkbox">Accept terms</mat-checkbox>
      <mat-slide-toggle formControlName="switch">Newsletter</mat-slide-toggle>
      <label id="shipping-label">Shipping</label>
      <mat-radio-group aria-labelledby="shipping-label" formControlName="radio">
        @for (way of app.SHIPPING; track way) { <mat-radio-button [value]="way">{{ way }}</mat-radio-button> }
      </mat-radio-group>
      <label>Volume</label>
      <mat-slider><input matSliderThumb formControlName="slider"></mat-slider>
      <mat-form-field>
        <mat-label>Start date</mat-label>
        <input matInput [matDatepicker]="picker" formControlName="date">
        <mat-hint>MM/DD/YYYY</mat-hint>
        <mat-datepicker-toggle matIconSuffix [for]="picker"></mat-datepicker-toggle>
        <mat-datepicker #picker></mat-datepicker>
      </mat-form-field>
      <button matButton="filled" type="submit">Save profile</button>
    </form>
    <button matButton (click)="confirm()">Delete draft</button>
    <button matButton [matMenuTriggerFor]="menu">Actions</button>
    <mat-menu #menu="matMenu">
      @for (action of app.ACTIONS; track action) {
        <button mat-menu-item (click)="app.record(action)">{{ action }}</button>
      }
    </mat-menu>
    <button matButton (click)="invite()">Send invite</button>
    <h2>Orders</h2>
    <table mat-table [dataSource]="app.ORDERS">
      @for (column of app.COLUMNS; track column) {
        <ng-container [matColumnDef]="column">
          <th mat-header-cell *matHeaderCellDef>{{ column }}</th>
          <td mat-cell *matCellDef="let order">{{ order[column] }}</td>
        </ng-container>
      }
      <tr mat-header-row *matHeaderRowDef="app.COLUMNS"></tr>
      <tr mat-row *matRowDef="let row; columns: app.COLUMNS"></tr>
    </table>`,
})(Profile)

enableProdMode()
await bootstrapApplication(Profile, { providers: [provideNativeDateAdapter()] })
