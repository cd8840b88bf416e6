// Eigen, as a system header: its own thousands of warnings would bury ours.
#pragma once
#pragma GCC system_header

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <Eigen/LU>
