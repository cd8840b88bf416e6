// Rcpp includes this first in RcppExports.cpp. See core/eigen.h.
#pragma once
#pragma GCC system_header

#include <RcppEigen.h>
