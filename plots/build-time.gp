# Build cost against kernel count. Each tool's block: kernels, seconds, peak MiB.
width = bare ? 480 : 680
height = top + (bare ? 210 : 290)
@OPEN
set tmargin at screen 1 - py(top + 6)
set bmargin at screen py(52)
set logscale xy
set grid xtics ytics ls 5
set xlabel 'kernels in the file'
set key width -2
set format x '%.0s%c'
set multiplot

set lmargin at screen px(70)
set rmargin at screen px(width / 2 - 25)
set ylabel 'wall time, seconds'
set format y '%g'
TOOLS = "$clang using 1:c with linespoints ls 1 title 'clang', \
  $lockstep_cc using 1:c with linespoints ls 2 title 'lockstep-cc', \
  $opt using 1:c with linespoints ls 1 pt 4 dt 2 title 'opt', \
  $lockstep_opt using 1:c with linespoints ls 2 pt 6 dt 2 title 'lockstep-opt'"
c = 2
plot @TOOLS

unset key
unset label
set lmargin at screen px(width / 2 + 65)
set rmargin at screen px(width - 25)
set ylabel 'peak memory, MiB'
c = 3
plot @TOOLS
unset multiplot
