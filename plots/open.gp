# Starts a picture of width by height pixels, and writes its headings. Sizes are matched so that
# every format has the same layout; PNG has twice the pixels.
if (format eq 'svg') {
  set terminal svg noenhanced size width, height \
    font 'DejaVu Sans, Verdana, sans-serif,12' background 'white'
}
if (format eq 'png') {
  set terminal pngcairo noenhanced size 2 * width, 2 * height font 'DejaVu Sans,9' \
    fontscale 2 linewidth 2 pointscale 2
}
if (format eq 'pdf') {
  set terminal pdfcairo noenhanced size width / 96.0, height / 96.0 font 'DejaVu Sans,9' \
    fontscale 0.75 linewidth 1.2 pointscale 0.75
}
if (!bare) {
  set label 101 heading at screen px(12), 1 - py(16) \
    font format eq 'svg' ? 'DejaVu Sans Bold,12' : 'DejaVu Sans:Bold'
  set label 102 subheading at screen px(12), 1 - py(35) textcolor rgb '#555555'
}
set key at screen 1 - px(12), 1 - py(top - 26) right top maxrows 1
