// Generated from src/page/injected/. To update it: UPDATE=1 cargo test --workspace --lib declarations

export type Handle = [number, number];
export type OnElement<Args, Reply> = (element: Element, args: Args, checkRow: () => void) => Reply | Promise<Reply>;
export type OnDocument<Args, Reply> = (args: Args) => Reply | Promise<Reply>;

export interface FunctionsOnDocument {
  readList: OnDocument<ReadList, ListView>;
  prepareSearch: OnDocument<PrepareSearch, string | null>;
  findOption: OnDocument<FindOption, OptionSearch>;
  readPick: OnDocument<ReadPick, PickEffect>;
  keepOption: OnDocument<KeepOption, void>;
  findSurplus: OnDocument<FindSurplus, Surplus>;
  findConfirmButton: OnDocument<FindConfirmButton, [number, number] | null>;
  awaitClosed: OnDocument<AwaitClosed, boolean>;
  findCloser: OnDocument<FindCloser, Closer>;
  readChoice: OnDocument<ReadChoice, ShownChoice>;
  readUpload: OnDocument<ReadUpload, UploadOutcome>;
  isAnyVisible: OnDocument<IsAnyVisible, boolean | null>;
  areInside: OnDocument<AreInside, Array<boolean>>;
  heldElements: OnDocument<HeldElements, NodeList>;
  matchSelectors: OnDocument<MatchSelectors, Array<boolean>>;
  nextTask: OnDocument<NextTask, void>;
  nextFrame: OnDocument<NextFrame, void>;
  twoFrames: OnDocument<TwoFrames, void>;
  awaitIdle: OnDocument<AwaitIdle, void>;
  prepareWheel: OnDocument<PrepareWheel, void>;
  awaitScrollEnd: OnDocument<AwaitScrollEnd, void>;
  awaitStillness: OnDocument<AwaitStillness, void>;
  findBusySign: OnDocument<FindBusySign, string | null>;
  isActive: OnDocument<IsActive, boolean>;
  declinePasskey: OnDocument<DeclinePasskey, void>;
  listenForProbe: OnDocument<ListenForProbe, [boolean, [number, number] | null]>;
  scrollMainPane: OnDocument<ScrollMainPane, ScrollState>;
  resolveRegion: OnDocument<ResolveRegion, [string | null, string | null]>;
  readPageSize: OnDocument<ReadPageSize, PageSize>;
  readLiveState: OnDocument<ReadLiveState, NodeList>;
  takeUnreadSheets: OnDocument<TakeUnreadSheets, Array<string>>;
  giveSheet: OnDocument<GiveSheet, void>;
  revealedPasswords: OnDocument<RevealedPasswords, NodeList>;
  reportFieldsIn: OnDocument<ReportFieldsIn, void>;
  findUnsaved: OnDocument<FindUnsaved, Unsaved>;
  readSessionStorage: OnDocument<ReadSessionStorage, Array<[string, string]>>;
  writeSessionStorage: OnDocument<WriteSessionStorage, void>;
  layOutDeferred: OnDocument<LayOutDeferred, void>;
  transcribeViewport: OnDocument<TranscribeViewport, NodeList>;
  takeAlerts: OnDocument<TakeAlerts, Array<string>>;
  extract: OnDocument<Extract, string | null>;
  drawRefs: OnDocument<DrawRefs, void>;
  fetchAsPage: OnDocument<FetchAsPage, FetchOutcome>;
  endEditing: OnDocument<EndEditing, LastEdit | null>;
  beginSetting: OnDocument<BeginSetting, void>;
  endSetting: OnDocument<EndSetting, void>;
  checkFilled: OnDocument<CheckFilled, boolean>;
  readFocus: OnDocument<ReadFocus, Focus>;
  holdBody: OnDocument<HoldBody, [number, number]>;
  copySelection: OnDocument<CopySelection, string | null>;
  readDropdown: OnDocument<ReadDropdown, Dropdown | null>;
  chooseFromDropdown: OnDocument<ChooseFromDropdown, boolean>;
  readPicker: OnDocument<ReadPicker, Picker | null>;
  setPickedValue: OnDocument<SetPickedValue, boolean>;
  describePoint: OnDocument<DescribePoint, PointDescription>;
  findViewportCentre: OnDocument<FindViewportCentre, Point>;
  watchDrag: OnDocument<WatchDrag, void>;
  readDrag: OnDocument<ReadDrag, DragState>;
  stopIntercepting: OnDocument<StopIntercepting, InputOutcome>;
  finishInput: OnDocument<FinishInput, InputResult>;
  readStepper: OnDocument<ReadStepper, StepperState>;
  findInlineField: OnDocument<FindInlineField, [number, number] | null>;
  showsInlineText: OnDocument<ShowsText, boolean>;
}

export interface FunctionsOnElement {
  prepareSelect: OnElement<PrepareSelect, ListKind>;
  readSelected: OnElement<ReadSelected, Selected>;
  readChecked: OnElement<ReadChecked, CheckState>;
  findFileInput: OnElement<FindFileInput, [number, number] | null>;
  beginUpload: OnElement<BeginUpload, void>;
  giveFiles: OnElement<GiveFiles, void>;
  identify: OnElement<Identify, void>;
  preferHoverControls: OnElement<PreferHoverControls, void>;
  isConnected: OnElement<IsConnected, boolean>;
  isPresented: OnElement<IsPresented, boolean>;
  scrollPaneTo: OnElement<ScrollPaneTo, ScrollState>;
  shownText: OnElement<ShownText, string>;
  prepareFill: OnElement<PrepareFill, FillPlan>;
  commitFill: OnElement<CommitField, string>;
  readField: OnElement<ReadField, FieldState>;
  insertLines: OnElement<InsertLines, void>;
  selectPart: OnElement<SelectPart, void>;
  holdsInPart: OnElement<HoldsInPart, boolean>;
  focusElement: OnElement<FocusElement, void>;
  dispatchKey: OnElement<DispatchKey, void>;
  focusEditor: OnElement<FocusEditor, void>;
  readEditor: OnElement<ReadEditor, EditorContents>;
  dispatchChange: OnElement<DispatchChange, void>;
  pasteIntoEditor: OnElement<PasteIntoEditor, boolean>;
  offerPaste: OnElement<OfferPaste, string | null>;
  preparePointer: OnElement<PreparePointer, PointInView>;
  preparePointerThroughFrame: OnElement<PreparePointerThroughFrame, PointInView>;
  findHoverHost: OnElement<FindHoverHost, [number, number] | null>;
  findCentre: OnElement<FindCentre, PointInView>;
  mapOutOfFrame: OnElement<MapOutOfFrame, PointInView>;
  findCorners: OnElement<FindCorners, [PointInView, PointInView]>;
  checkDropTarget: OnElement<CheckDropTarget, void>;
  isDraggable: OnElement<IsDraggable, boolean>;
  readSlider: OnElement<ReadSlider, SliderState>;
  findInlineOpeners: OnElement<FindInlineOpeners, Array<InlineOpener>>;
  findInlineCloser: OnElement<FindInlineCloser, InlineCloser>;
  leaveInlineField: OnElement<LeaveInlineField, void>;
  planParts: OnElement<PlanParts, Array<Part>>;
  focusPart: OnElement<FocusPart, void>;
  choosePart: OnElement<ChoosePart, void>;
  leaveParts: OnElement<LeaveParts, void>;
  readParts: OnElement<ReadParts, ShownValue>;
  findDay: OnElement<FindDay, DayLookup>;
  findTimeStep: OnElement<FindTimeStep, TimeStep | null>;
  rewriteDate: OnElement<RewriteDate, [string, string] | null>;
  readOldDate: OnElement<ReadOldDate, string>;
  findCalendarOpeners: OnElement<FindCalendarOpeners, Array<[number, number]>>;
  findDateConfirmer: OnElement<FindDateConfirmer, [number, number] | null>;
  leaveDateField: OnElement<LeaveDateField, boolean>;
  readDate: OnElement<ReadDate, ShownValue>;
  isMarkedInvalid: OnElement<IsMarkedInvalid, boolean>;
}

export type Answer = { handle?: [number, number], label?: string, value?: unknown,
/**
 * Set for a query on which the function did not run.
 */
matches?: Matches, refusal?: Refusal, };

export type AreInside = { handles: Array<[number, number]>, containers: Array<[number, number]>, };

export type AwaitClosed = { timeoutMs: number, };

export type AwaitIdle = { capMs: number, };

export type AwaitScrollEnd = Record<symbol, never>;

export type AwaitStillness = {
/**
 * The page counts as still after this long without a change.
 */
stillMs: number,
/**
 * The page gets this long from the action's end to begin its answer.
 */
leadMs: number,
/**
 * It gets that long even after other changes, since a debounced search starts with a pause.
 */
alwaysLead: boolean, capMs: number, sinceActionMs: number, actionTookMs: number,
/**
 * A request of the action has just been answered.
 */
answered: boolean,
/**
 * Animations count even if they change only how the page looks.
 */
isForPicture: boolean,
/**
 * No frame, socket, worker or open request can send the page anything.
 */
isSelfContained: boolean, };

export type BeginSetting = Record<symbol, never>;

export type BeginUpload = Record<symbol, never>;

export type CheckDropTarget = { offset: Point | null, };

export type CheckFilled = { timersMs: number, };

export type CheckState = {
/**
 * The element that has the state.
 */
ownBox: [number, number],
/**
 * The element to click.
 */
pressable: [number, number],
/**
 * `None` for a mixed state.
 */
checked: boolean | null, radio: boolean, };

export type ChooseFromDropdown = { index: number, };

export type ChoosePart = Record<symbol, never>;

export type Closer = { "kind": "none" } | { "kind": "done" } | { "kind": "click", handle: [number, number], } | { "kind": "clickAt", point: PointInView, } | { "kind": "escape" };

export type CommitField = { madeRequest: boolean, };

export type Copied = { text: string,
/**
 * Its markup, where it had any.
 */
html: string | null, };

export type CopySelection = { cut: boolean, };

export type DayLookup = { "kind": "noCalendar" } | { "kind": "turning" } | { "kind": "chosen" } | { "kind": "day", "handle": [number, number] };

export type DeclinePasskey = Record<symbol, never>;

export type DescribePoint = { point: Point, };

export type Dismissed = "print" | "geolocation" | "notifications" | "camera" | "microphone" | "clipboard-read";

export type DispatchChange = Record<symbol, never>;

export type DispatchKey = { event: string, init: KeyInit, };

export type DragState = {
/**
 * The browser's own drag and drop began.
 */
native: boolean, dropped: boolean, };

export type DrawRefs = { refs: Array<[number, [number, number, number, number]]>, };

export type Dropdown = {
/**
 * The browser shows its own list, which is not in the picture and takes all input.
 */
isOpen: boolean, options: Array<DropdownOption>, };

export type DropdownOption = { label: string, group: string | null, selected: boolean, disabled: boolean, };

export type EditorContents = {
/**
 * What the editor gave for a copy, if it handles copying.
 */
copied: string | null,
/**
 * What its element shows, if that is its text. It may be only the lines in view.
 */
shown: string | null, };

export type EndEditing = Record<symbol, never>;

export type EndSetting = Record<symbol, never>;

export type Extract = { what: string, };

export type FetchAsPage = { url: string, method: string | null, headers: { [key in string]: string }, body: string | null,
/**
 * More options of `fetch`, as a JSON object.
 */
init: string, timeoutMs: number, };

export type FetchOutcome = { "kind": "answered", status: number, statusText: string, url: string, headers: { [key in string]: string }, base64: string, } | { "kind": "timedOut" } | { "kind": "failed", reason: string, };

export type FieldChange = { label: string, facts: FieldFacts, was: string, now: string, };

export type FieldEdit = { field: FieldFacts, value: string,
/**
 * The edit before was of the same field, and one key ago.
 */
continues: boolean,
/**
 * A script of the agent's has the value in its source.
 */
inCode: boolean, };

export type FieldFacts = { attributes: Array<[string, string]>, labels: Array<string>, masked: boolean, };

export type FieldKind = "plain" | "direct" | "parts" | "slider" | "stepper" | "inline" | "dateText" | "datePicker" | "rich" | "richPart" | "code" | "frame";

export type FieldState = { value: string, hasFocus: boolean, gotInput: boolean,
/**
 * The page has drawn the text elsewhere, as a tag or a message.
 */
hasAppeared: boolean,
/**
 * What the field and the boxes after it hold together, if it is one of a row.
 */
boxes: string | null,
/**
 * The text has one share for each of those boxes.
 */
fitsBoxes: boolean, };

export type FileContent = { name: string, mimeType: string, base64: string, };

export type FillMode = "whole" | "keys";

export type FillPlan = { field: [number, number], kind: FieldKind, facts: FieldFacts,
/**
 * The text that stays in front.
 */
before: string,
/**
 * The value as the field writes it.
 */
text: string,
/**
 * That of the field's language, if the page declares one.
 */
decimalMark: string | null,
/**
 * The field says that it offers suggestions.
 */
suggests: boolean, };

export type FindBusySign = Record<symbol, never>;

export type FindCalendarOpeners = Record<symbol, never>;

export type FindCentre = { offset: Point | null, scroll: boolean, };

export type FindCloser = { way: WayToClose, };

export type FindConfirmButton = Record<symbol, never>;

export type FindCorners = Record<symbol, never>;

export type FindDateConfirmer = Record<symbol, never>;

export type FindDay = { afterTyping: boolean, };

export type FindFileInput = { count: number, folder: boolean, };

export type FindHoverHost = Record<symbol, never>;

export type FindInlineCloser = Record<symbol, never>;

export type FindInlineField = Record<symbol, never>;

export type FindInlineOpeners = Record<symbol, never>;

export type FindOption = { name: string, scrolling: boolean, };

export type FindSurplus = { scrolling: boolean, };

export type FindTimeStep = Record<symbol, never>;

export type FindUnsaved = { compareFields: boolean, };

export type FindViewportCentre = Record<symbol, never>;

export type FinishInput = Record<symbol, never>;

export type Focus = { handle: [number, number], label: string,
/**
 * It tells this element from the others of its document.
 */
id: number,
/**
 * The id of the dialog that it is in.
 */
dialog: number | null, isButton: boolean,
/**
 * What the row of boxes that it is in holds.
 */
boxes: string | null, isFrame: boolean, isPage: boolean, editable: boolean, readOnly: boolean, facts: FieldFacts,
/**
 * Only a plain field has one.
 */
value: string | null, hasSelection: boolean, };

export type FocusEditor = Record<symbol, never>;

export type FocusElement = Record<symbol, never>;

export type FocusPart = Record<symbol, never>;

export type GiveFiles = { files: Array<FileContent>, };

export type GiveSheet = { url: string, text: string, };

export type HeldElements = { handles: Array<[number, number]>, };

export type HoldBody = Record<symbol, never>;

export type HoldsInPart = { text: string, };

export type Identify = Record<symbol, never>;

export type InlineCloser = { "kind": "closed" } | { "kind": "click", handle: [number, number], } | { "kind": "enter" } | { "kind": "leave" };

export type InlineOpener = { handle: [number, number],
/**
 * It says that it edits. Any other must at least listen for a click.
 */
isSure: boolean, };

export type InputOutcome = { "kind": "landed" } | { "kind": "missed", "by": string } | { "kind": "slipped", "by": string } | { "kind": "pressed", "by": string } | { "kind": "partial", "by": string } | { "kind": "unseen" };

export type InputResult = { outcome: InputOutcome,
/**
 * What the field holds, after a fill.
 */
value: string | null, };

export type InsertLines = { text: string, };

export type IsActive = { waitedMs: number, leftMs: number, };

export type IsAnyVisible = { handles: Array<[number, number]>, };

export type IsConnected = Record<symbol, never>;

export type IsDraggable = Record<symbol, never>;

export type IsMarkedInvalid = Record<symbol, never>;

export type IsPresented = Record<symbol, never>;

export type KeepOption = Record<symbol, never>;

export type KeyInit = { key: string, code: string, keyCode: number, which: number, charCode: number, altKey: boolean, ctrlKey: boolean, metaKey: boolean, shiftKey: boolean, };

export type LastEdit = { sinceEditMs: number,
/**
 * The page has set a timer since.
 */
hasTimers: boolean, };

export type LayOutDeferred = Record<symbol, never>;

export type LeaveDateField = Record<symbol, never>;

export type LeaveInlineField = Record<symbol, never>;

export type LeaveParts = Record<symbol, never>;

export type ListKind = { "kind": "native", list: [number, number], values: Array<string>, selected: Selected, } | { "kind": "suggestions", field: [number, number], value: string, } | { "kind": "custom", names: Array<string>, values: Array<string>, hidesNative: boolean, };

export type ListView = {
/**
 * Its options are showing, for now or for good.
 */
open: boolean,
/**
 * It says that it is open.
 */
expanded: boolean, searchable: boolean,
/**
 * Part of the page has gone since the last look.
 */
somethingClosed: boolean, takesOne: boolean, takesSeveral: boolean, opener: [number, number],
/**
 * A button beside the control that opens the list.
 */
toggle: [number, number] | null, };

export type ListenForProbe = Record<symbol, never>;

export type MapOutOfFrame = { inner: PointInView, };

export type MatchBy = "either" | "value" | "label" | "index";

export type MatchSelectors = { selectors: Array<string>, };

export type Matches = { list: number,
/**
 * For each match, whether it or its label is rendered.
 */
rendered: Array<boolean>, };

export type NextFrame = Record<symbol, never>;

export type NextTask = Record<symbol, never>;

export type NodeList = unknown[];

export type Obstacle = { "obstacle": "hidden" } | { "obstacle": "disabled" } | { "obstacle": "readOnly" } | { "obstacle": "moving" } | { "obstacle": "detached" } | { "obstacle": "outOfView" } | { "obstacle": "covered", "by": string } | { "obstacle": "focusLost", "by": string } | { "obstacle": "noOption", "by": string };

export type OfferPaste = { text: string | null, html: string | null, };

export type OptionSearch = { "kind": "found", handle: [number, number], label: string, chosen: boolean, leadsOn: boolean, } | { "kind": "missing", shown: Array<string>, isVirtual: boolean, more: boolean, } | { "kind": "disabled" } | { "kind": "ambiguous", options: Array<string>, };

export type PageMessage = "landed" | { "chosen": Array<string> } | "download" | "closing" | { "formSent": Array<string> } | { "invalid": string } | "passwordRevealed" | { "fieldEdit": FieldEdit } | { "fieldChanged": FieldChange } | { "dialogOpened": string } | { "alertGone": string } | { "prompt": PromptMessage } | { "copied": Copied } | { "copiedForPerson": string } | "clipboardAsked" | { "inputResult": unknown };

export type PageQuery = { "kind": "css", "text": string } | { "kind": "xpath", "text": string } | { "kind": "text", "text": string } | { "kind": "clickText", "text": string } | { "kind": "fieldLabel", "text": string } | { "kind": "listLabel", "text": string } | { "kind": "checkboxLabel", "text": string } | { "kind": "role", "text": [string, string] };

export type PageSize = { url: string, title: string, w: number, h: number, sx: number, sy: number, pw: number, ph: number, scale: number, };

export type Part = { handle: [number, number], text: string, needsClearing: boolean,
/**
 * It is a `<select>`.
 */
isList: boolean, };

export type PasteIntoEditor = { text: string, asParagraphs: boolean, };

export type PickEffect = "none" | "changed" | "revealed" | "closed";

export type Picker = { isOpen: boolean, field: PickerField, };

export type PickerField = { type: string, value: string, min: string, max: string, step: string, };

export type PlanParts = { value: string, };

export type Point = { x: number, y: number, };

export type PointDescription = {
/**
 * The element at the point. `None` outside the viewport.
 */
label: string | null, viewportWidth: number, viewportHeight: number, };

export type PointInView = { x: number, y: number, width: number, height: number, };

export type PointerAction = { "kind": "click", count: number, primary: boolean, } | { "kind": "hover" } | { "kind": "dragStart" };

export type PreferHoverControls = Record<symbol, never>;

export type PrepareFill = { value: string, append: boolean, mode: FillMode, };

export type PreparePointer = { action: PointerAction, offset: Point | null,
/**
 * The words by which the element was named. The point is on them, if it says more.
 */
words: string | null,
/**
 * Refuse an element that is moving.
 */
requireStable: boolean, };

export type PreparePointerThroughFrame = { inner: PointInView, requireStable: boolean, };

export type PrepareSearch = Record<symbol, never>;

export type PrepareSelect = { wanted: Array<string>,
/**
 * What each of those is.
 */
by: Array<MatchBy>, mayClear: boolean,
/**
 * Set a hidden native list itself, although a widget stands in for it.
 */
bypassWidget: boolean, };

export type PrepareWheel = Record<symbol, never>;

export type PromptMessage = "passkeyAsked" | "passkeyEnded" | { "dismissed": Dismissed } | { "appLink": string } | "probeHeard";

export type ReadChecked = Record<symbol, never>;

export type ReadChoice = { inList: boolean, };

export type ReadDate = Record<symbol, never>;

export type ReadDrag = Record<symbol, never>;

export type ReadDropdown = { byPointer: boolean, };

export type ReadEditor = Record<symbol, never>;

export type ReadField = { wanted: string, };

export type ReadFocus = Record<symbol, never>;

export type ReadList = Record<symbol, never>;

export type ReadLiveState = Record<symbol, never>;

export type ReadOldDate = Record<symbol, never>;

export type ReadPageSize = Record<symbol, never>;

export type ReadParts = Record<symbol, never>;

export type ReadPick = Record<symbol, never>;

export type ReadPicker = Record<symbol, never>;

export type ReadSelected = Record<symbol, never>;

export type ReadSessionStorage = Record<symbol, never>;

export type ReadSlider = { movedFrom: number | null, };

export type ReadStepper = Record<symbol, never>;

export type ReadUpload = { names: Array<string>, };

export type Receiver = { "kind": "document" } | { "kind": "documentForNodes" } | { "kind": "held", handle: [number, number], } | { "kind": "query", query: PageQuery, listOnly: boolean, } | { "kind": "node", row: RowCheck | null, mayBeDetached: boolean, };

export type Refusal = { "blocked": Obstacle } | { "unsuitable": string } | { "invalidSelector": string } | { "stale": string } | "removed";

export type ReportFieldsIn = { code: string, };

export type ResolveRegion = { locale: string | null, timezone: string | null, };

export type RevealedPasswords = Record<symbol, never>;

export type RewriteDate = { held: string, };

export type RowCheck = { levelsUp: number, marks: Array<string>, };

export type ScrollMainPane = { dx: number, dy: number, };

export type ScrollPaneTo = { top: number | null, };

export type ScrollState = { x: number, y: number, viewportHeight: number, scrollHeight: number, atBottom: boolean, };

export type SelectPart = { append: boolean, };

export type Selected = { labels: Array<string>, values: Array<string>, };

export type SetPickedValue = { value: string, };

export type ShownChoice = {
/**
 * `None` if the field does not tell.
 */
kept: boolean | null, shows: Array<string>, };

export type ShownText = Record<symbol, never>;

export type ShownValue = { text: string,
/**
 * It means the value that is being entered.
 */
isRight: boolean, };

export type ShowsText = { text: string, };

export type SliderState = { value: number,
/**
 * The value in the page's own words. For a thumb that states none, the words around its `readout`.
 */
text: string | null, hasFocus: boolean, isVertical: boolean,
/**
 * The slider states no value, so this one is the thumb's place on its track, in percent.
 */
isPosition: boolean,
/**
 * The number beside such a thumb that has followed all its moves, or else the amount in `text`.
 */
readout: number | null, };

export type StepperState = { value: number,
/**
 * The buttons, unless they are disabled.
 */
lower: [number, number] | null, raise: [number, number] | null, };

export type StopIntercepting = Record<symbol, never>;

export type Surplus = { "kind": "none" } | { "kind": "option", handle: [number, number], label: string, } | { "kind": "tag", label: string, handle: [number, number], isButton: boolean, } | { "kind": "outOfSight" };

export type TakeAlerts = Record<symbol, never>;

export type TakeUnreadSheets = Record<symbol, never>;

export type TimeStep = { "kind": "click", handle: [number, number], } | { "kind": "fill", handle: [number, number], time: string, };

export type TranscribeViewport = { params: import('./excerpt.js').ExcerptParams, };

export type TwoFrames = Record<symbol, never>;

export type Unsaved = { "kind": "something" } | { "kind": "unlessSent", texts: Array<string>, sinceSubmitMs: number | null, sinceChangeMs: number | null, };

export type UploadOutcome = {
/**
 * The files that no input holds, and of which the page shows neither the name nor a picture.
 */
missing: Array<string>,
/**
 * New words on the page that refuse a file.
 */
complaint: string | null,
/**
 * The files were dropped, and the page did nothing.
 */
isIgnored: boolean, };

export type WatchDrag = Record<symbol, never>;

export type WayToClose = "backdrop" | "opener" | "blur" | "blankSpot" | "escape";

export type WriteSessionStorage = { items: Array<[string, string]>, };
