#pragma once

enum { COUNT = 100 };

long total(const long *values);
