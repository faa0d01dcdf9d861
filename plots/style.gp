# The style of every plot. `lockstep-bench plot` defines the data and these variables, loads this
# file, and then one script: heading, subheading, format, bare, and, of the data, lowest, highest
# and longest (the longest label's length). Labels are never read as markup.
set datafile separator tab

# Colours that people with any common colour blindness tell apart. Shapes differ too.
ours = '#0072B2'
stock = '#E69F00'
twins_colour = '#009E73'
alarm = '#D55E00'
ink = '#222222'
faint = '#DDDDDD'
dot = format eq 'svg' ? 0.7 : 1
set style line 1 lc rgb stock pt 5 ps 0.8 * dot lw 1.5
set style line 2 lc rgb ours pt 7 ps 0.8 * dot lw 1.5
set style line 3 lc rgb twins_colour pt 12 ps 1.2 * dot lw 1.5
set style line 4 lc rgb ink lw 1
set style line 5 lc rgb faint lw 1 dt solid

set border 3 ls 4
set tics nomirror out scale 0.5 textcolor rgb ink
set xtics offset 0, 0.25
set key reverse Left samplen 1.5 vertical

# Lengths are in pixels. A script sets width and height and then does @OPEN.
top = bare ? 30 : 74
label_width = 20 + 7.4 * longest
row_height = bare ? 15 : 19
px(x) = x * 1.0 / width
py(y) = y * 1.0 / height
OPEN = "load 'open.gp'"

# One row for each line of $rows, from the top down, with its label in column 1.
ROWS = "set yrange [|$rows| - 0.4:-0.6]; set ytics scale 0; \
  set lmargin at screen px(label_width); set tmargin at screen 1 - py(top)"
ROW_LABELS = "$rows using (NaN):0:ytic(1) notitle"

# A logarithmic axis of ratios that holds 1 and all the data.
RATIO_AXIS = "load 'ratio-axis.gp'"
ratio_label = bare ? "%s, %s / variant" : "%s, %s / variant (higher is better)"

# Small panels, one for each line of $panels, `across` in a row.
PANELS = "down = (|$panels| + across - 1) / across; height = top + 26 + down * panel_height"
PLACE_PANEL = "load 'panel.gp'"

shown(ratio) = sprintf(ratio < 9.995 ? '%.2f' : ratio < 99.95 ? '%.1f' : '%.0f', ratio)
