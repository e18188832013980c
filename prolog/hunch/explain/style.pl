:- module(hunch_style,
          [ style_sheet/1               % -Text
          ]).

/** <module> The look of the pages
*/

%!  style_sheet(-Text:string) is det.

style_sheet("
:root { color-scheme: light dark; --page: #f6f6f3; --panel: #fff; --ink: #1d2127; --faint: #646c78; --line: #e0e1dd;
  --track: #ecedea; --grey: #a5acb6; --blue: #2160c4; --green: #157a52; --amber: #a85700; --red: #be2f36;
  --glow: #fff3df; --mono: ui-monospace, 'SF Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace; }
@media (prefers-color-scheme: dark) {
  :root { --page: #14161a; --panel: #1d2026; --ink: #e6e8eb; --faint: #98a1ae; --line: #30353e; --track: #2a2e36;
    --grey: #666f7c; --blue: #7cb0ff; --green: #57cf9b; --amber: #f5b04c; --red: #ff8589; --glow: #362a16; }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif;
  overflow-wrap: anywhere; }
main { max-width: 1040px; margin: 0 auto; padding: 40px 24px 64px; }
h1 { margin: 4px 0 20px; font-size: clamp(17px, 3vw, 25px); line-height: 1.3; }
h2 { margin: 36px 0 12px; font-size: 18px; }
h3 { margin: 20px 0 8px; font-size: 14px; color: var(--faint); font-weight: 600; }
code, .step, .number, .place, .options th { font-family: var(--mono); font-size: 13px; }
h1 code { font-size: inherit; }
figure, ul, dd { margin: 0; padding: 0; list-style: none; }
a { color: var(--blue); text-decoration: none; }
a:hover { text-decoration: underline; }
summary { cursor: pointer; }
table { width: 100%; border-spacing: 0; }
.kicker { margin: 0; color: var(--blue); font-size: 12px; font-weight: 700; letter-spacing: .08em; text-transform: uppercase; }
.panel, .card, .figures div, .calm { background: var(--panel); border: 1px solid var(--line); border-radius: 10px; }
.panel, .calm { padding: 12px 16px; }
.calm { margin: 0; color: var(--green); }
.remark, span.place, figcaption.place, .certain, .legend, dt { color: var(--faint); }
.number { white-space: nowrap; font-variant-numeric: tabular-nums; }
.figures { display: flex; flex-wrap: wrap; gap: 10px; margin: 0; }
.figures div { flex: 1 1 auto; padding: 10px 16px; }
dt { font-size: 12px; }
dd { font-size: 22px; font-weight: 600; }
.legend { display: flex; flex-wrap: wrap; gap: 0 16px; margin: 0 0 10px; font-size: 13px; }
.key::before { content: ''; display: inline-block; width: 10px; height: 10px; margin-right: 6px; border-radius: 3px;
  background: var(--tone, var(--grey)); }
.predicted, .accepted { --tone: var(--green); }
.revised { --tone: var(--amber); }
.rejected { --tone: var(--red); }
.loss, .validation, .ranking { --tone: var(--blue); }

.cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(225px, 1fr)); gap: 12px; align-items: start; }
.card { padding: 14px; }
.card.revised { border-color: var(--amber); box-shadow: 0 0 0 3px var(--glow); }
.card h3 { margin: 0 0 6px; color: var(--ink); }
.card summary, .card p { margin: 4px 0 0; color: var(--faint); font-size: 12px; }
.pictures { display: flex; flex-wrap: wrap; gap: 6px; }
img { display: block; width: auto; max-width: 100%; height: 112px; margin-bottom: 10px; border-radius: 6px;
  object-fit: contain; object-position: left; }
img.coarse { image-rendering: pixelated; }
img.wide { height: auto; min-width: min(480px, 100%); }
.tile img.wide { height: auto; min-width: 0; }
.card:has(.wide) { grid-column: 1 / -1; }
.options { display: grid; grid-template-columns: fit-content(50%) minmax(24px, 1fr) auto; gap: 2px 8px;
  align-items: center; }
.options tbody, .options tr { display: contents; }
.options th { padding: 0; font-weight: 400; line-height: 1.25; text-align: left; }
.options td:last-child { text-align: right; }
.options .other { color: var(--faint); }
.options .chosen th, .chosen .number { color: var(--tone); font-weight: 700; }
.bar { display: block; width: 100%; height: 8px; border-radius: 4px; background: var(--track); fill: var(--grey); }
.chosen .bar, .ranking .bar { fill: var(--tone); }

.change { display: flex; flex-wrap: wrap; gap: 0 8px; padding: 2px 0; }
.from, .to .number, .arrow, .tile .number { color: var(--faint); }
.to code { color: var(--amber); font-weight: 700; }
table.panel { padding: 0 16px; }
.ranking td, .epochs td, .epochs th { padding: 7px 0; }
.ranking tr + tr td, .epochs td { border-top: 1px solid var(--line); }
.ranking td:nth-child(2) { width: 20%; padding: 0 12px; }
.ranking td:last-child { width: 9ch; text-align: right; }

.tree ul { margin-left: 4px; padding-left: 14px; border-left: 1px solid var(--line); }
.step { padding: 3px 0; }
div.step { padding-left: 14px; }
.step > * + * { margin-left: 6px; }
.step .rule { font-weight: 700; }
.step .predicted, .for { color: var(--green); }
.step .revised { padding: 1px 4px; border-radius: 4px; background: var(--glow); color: var(--amber); font-weight: 700; }
.step .fixed { color: var(--blue); }
.against { color: var(--red); }
.for, .against { font-weight: 700; white-space: nowrap; }
.step .place { display: inline-block; }
.source { padding: 6px 0; }
.source + .source { border-top: 1px solid var(--line); }
.source:target { background: var(--glow); }
.line { display: flex; gap: 12px; align-items: baseline; }
.line .place { flex: none; min-width: 3ch; text-align: right; user-select: none; }
.line code { white-space: pre-wrap; }

.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(300px, 100%), 1fr)); gap: 12px; }
.chart figcaption { margin-bottom: auto; font-weight: 600; }
.chart { display: flex; flex-direction: column; }
.chart svg { overflow: visible; }
.plot { width: calc(100% - 56px); height: 190px; margin: 16px 8px 38px 48px; }
.chart .legend { margin: 0; }
.chart line { stroke: var(--line); }
.chart text { fill: var(--faint); font-size: 11px; }
.chart polyline { fill: none; stroke: var(--tone); stroke-width: 2; stroke-linejoin: round;
  vector-effect: non-scaling-stroke; }
.chart circle { fill: var(--tone); }
.table { margin-top: 12px; }
.table summary { color: var(--faint); }
.epochs { text-align: right; font-size: 13px; overflow-wrap: normal; }
.conflicts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(440px, 100%), 1fr)); gap: 12px; }
.conflict h3 { margin: 0; color: var(--ink); }
.conflict > p { margin: 0 0 10px; font-size: 13px; }
.tiles { display: flex; flex-wrap: wrap; gap: 8px; }
.tile { max-width: 100%; padding: 8px; border: 1px solid var(--line); border-radius: 8px; font-size: 13px; }
.tile.revised { border-color: var(--amber); background: var(--glow); }
.tile img { height: 72px; margin-bottom: 4px; }
.tile code { font-size: 11px; }
.tile b { color: var(--tone); }
.tile .number::before, .change .number::before { content: '('; }
.tile .number::after, .change .number::after { content: ')'; }
@media (max-width: 520px) {
  main { padding: 24px 12px 40px; }
  .panel, .calm, .figures div { padding: 10px 12px; }
  .cards { grid-template-columns: repeat(auto-fill, minmax(165px, 1fr)); gap: 8px; }
  .card { padding: 10px; }
  .change + .change { margin-top: 6px; }
  .tree ul { padding-left: 7px; }
  .ranking td:nth-child(2) { display: none; }
  dd { font-size: 18px; }
}
").
