// In a large unit, templates are parsed only when a kernel needs them. That must not let them see
// what is declared after them, nor hide their errors from `sprue compile`.

// RUN: sprue run %s -k fill_int --threads 1 out=zeros:1 --expect out=1
// RUN: sprue run %s -k fill_half --threads 1 out=zeros:1 --expect out=1
// RUN: sprue run %s -k fill_int -DBETTER_OVERLOAD --threads 1 out=zeros:1 --expect out=1

// RUN: sprue run %s -k fill_int -DBROKEN --threads 1 out=zeros:1 --expect out=1
// RUN: sprue compile %s -DBROKEN 2> %t; test $? -eq 2
// RUN: FileCheck %s < %t

#define TEN(...) __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ \
                 __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__
template <class T> void padding() { TEN(TEN(TEN(TEN(;;;)))) }

int choose(float) { return 1; }

template <class T> kernel void fill(device T *out) { *out = choose(0); }
template [[host_name("fill_" "int")]] kernel void fill(device int *);
template [[host_name("fill_half")]] [[kernel]] decltype(fill<half>) fill<half>;

#ifdef BETTER_OVERLOAD
int choose(int) { return 2; }
#endif

#ifdef BROKEN
// CHECK: large-unit.metal:[[@LINE+1]]:{{[0-9]+}}: error: use of undeclared identifier 'nothing'
template <class T> T unused() { return nothing; }
#endif
