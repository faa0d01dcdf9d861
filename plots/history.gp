# Each kernel over runs. $panels: labels. $seriesN: run, value over the first, whether it is a step.
across = |$panels| < 2 ? 1 : |$panels| < 5 ? 2 : 4
width = across < 3 ? 680 : 34 + 220 * across
panel_height = across < 3 ? 200 : 128
@PANELS
@OPEN
set label 103 span at screen 0.5, screen py(12) center
set xrange [0.5:runs + 0.5]
stride = 10**floor(log10(runs))
set xtics runs > 5 * stride ? 2 * stride : runs > 2 * stride || runs < 10 ? stride : stride / 2
set format y '%g×'
set grid ytics ls 5
set multiplot
do for [panel = 0:|$panels| - 1] {
  @PLACE_PANEL
  series = sprintf('$series%d', panel)
  set yrange [*:*]
  stats [*:*] series using 2 nooutput
  spread = STATS_max - STATS_min < 0.1 ? 0.1 : STATS_max - STATS_min
  middle = (STATS_max + STATS_min) / 2
  set yrange [middle - 0.6 * spread:middle + 0.6 * spread]
  tick = 10**floor(log10(spread))
  set ytics spread > 6 * tick ? 5 * tick : spread > 3.5 * tick ? 2 * tick \
    : spread > 1.7 * tick ? tick : tick / 2.0
  plot series using 1:2 with linespoints ls 2 lw 1 pt runs > 60 ? -1 : 7 ps 0.4 * dot notitle, \
    series using 1:($3 > 0 ? $2 : NaN) with points pt 6 ps 1.3 * dot lw 1.5 lc rgb alarm title 'step'
}
unset multiplot
