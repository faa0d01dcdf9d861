#include "tests/analysis/synthetic.h"

#include <math.h>

static const char ablation[] =
    "none,llvm,all,cuda,no-specialize,no-heap-to-stack,no-heap-to-shared,no-spmdize,"
    "no-group-guards,no-eliminate-barriers,no-privatize,no-lower-worksharing,no-lower-reductions,"
    "no-size-launch,upto-specialize,upto-heap-to-shared,upto-spmdize,upto-privatize,"
    "upto-size-launch,llvm-no-spmdization,llvm-no-deglobalization,llvm-no-state-machine,"
    "llvm-no-folding";

double normal_deviate(GRand *random) {
  return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

/* llvm is 2, 4 or 8 times `all`, by turns, and the twin takes four fifths of it. */
static double relative_cost(const char *variant, unsigned place, unsigned kernel) {
  double stock = 2 << kernel % 3, extra = (kernel + place) % 4 ? 1 : 1 + (place + kernel) % 7 / 2.0;
  if (g_str_equal(variant, "all"))
    return 1;
  if (g_str_equal(variant, "cuda"))
    return 0.8;
  if (g_str_equal(variant, "none"))
    return 3 * stock;
  if (g_str_has_prefix(variant, "llvm"))
    return variant[4] ? stock * extra : stock;
  return g_str_has_prefix(variant, "upto-") ? pow(3 * stock, (18.0 - place) / 5) : extra;
}

static void fill(Entry *entry, Recipe recipe, double cost, GRand *random) {
  Figures *figures = &entry->figures;
  double work = (double)entry->elements * cost;
  figures->registers = 16 + lround(4 * cost);
  figures->shared_bytes = cost > 1.5 ? 2048 : 0;
  figures->blocks = entry->elements / 100;
  figures->threads = 128;
  entry->bytes_moved = entry->elements * 8000;
  if (recipe.source == SOURCE_SIMULATED) {
    figures->counts.warp_instructions = lround(100 * work);
    figures->counts.critical_path = lround(1000 * sqrt(cost));
    figures->counts.heap_calls = cost > 6;
    return;
  }
  for (unsigned i = 0; i < recipe.samples; i++) {
    double device = round(100 * work * exp(recipe.noise * normal_deviate(random)));
    double wall = device + round(8000 * exp(recipe.noise * normal_deviate(random)));
    g_array_append_val(figures->device_ns, device);
    g_array_append_val(figures->wall_ns, wall);
  }
}

Results *synthetic_results(Recipe recipe, GRand *random) {
  Results *results = results_new(recipe.source);
  results->device = g_strdup("synthetic");
  results->arch = g_strdup("sm_90");
  if (recipe.source != SOURCE_SIMULATED)
    results->copy_bytes_per_second = 100000000000;
  g_auto(GStrv) variants = g_strsplit(recipe.variants ? recipe.variants : ablation, ",", -1);
  for (unsigned k = 0; k < recipe.kernels; k++)
    for (unsigned s = 0; s < MAX(recipe.sizes, 1); s++)
      for (unsigned v = 0; variants[v]; v++) {
        g_autofree char *kernel = g_strdup_printf("kernel_%02u", k);
        g_autofree char *size = g_strdup_printf("%u", 1000U << 2 * s);
        Entry *entry = results_add(results, kernel, size, variants[v]);
        entry->elements = 1000 << 2 * s;
        bool slowed = k == 0 && g_str_equal(variants[v], "all");
        fill(entry, recipe, relative_cost(variants[v], v, k) * (1 + slowed * recipe.slowdown),
             random);
      }
  return results;
}
