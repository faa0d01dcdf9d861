# Places and names the small panel number `panel`.
panel_width = (width - 42.0) / across
set lmargin at screen px(24 + (panel % across) * panel_width + 52)
set rmargin at screen px(24 + (panel % across + 1) * panel_width - 6)
set tmargin at screen 1 - py(top + (panel / across) * panel_height + 22)
set bmargin at screen 1 - py(top + (panel / across + 1) * panel_height - 22)
eval 'panel_name = '.$panels[panel + 1]
set label 1 panel_name at graph 1, graph 1 right offset 0, 0.6
if (panel == 1) {
  unset key
  unset for [i = 101:104] label i
}
