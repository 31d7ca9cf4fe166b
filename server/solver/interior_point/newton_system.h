// The linear algebra of a problem with several bodies: products with the Jacobian J, and the
// solution of (M + Jᵀ·D·J)·x = b. The pattern is analysed once, for any number of matrices D.
#pragma once

#include <span>
#include <vector>

#include "solver/interior_point/block_cholesky.h"
#include "solver/problem.h"

namespace rodasolo {

class NewtonSystem {
 public:
  // Row i of J is the problem's, times `scales[i]`.
  void Build(const Problem& problem, std::span<const double> scales);

  // Vectors of DOFs have an order of their own here, and are padded with zeros to this size.
  int size() const { return matrix_.size(); }
  int IndexOf(int dof) const { return places_[dof].index; }

  // rows = J·x.
  void Multiply(std::span<const double> x, std::span<double> rows) const;
  // x += Jᵀ·rows.
  void AddTransposed(std::span<const double> rows, std::span<double> x) const;

  // D is tridiagonal. `cross[i]` couples rows i and i + 1, and is 0 unless they are paired.
  void Factor(std::span<const double> diagonal, std::span<const double> cross);
  void Solve(std::span<double> x) const { matrix_.Solve(x); }

 private:
  struct Place {
    int node = -1;
    int index = 0;
  };

  // Consecutive rows that act on the same nodes. Their Jacobian over those is a dense matrix.
  struct Bundle {
    int first_row = 0;
    int rows = 0;
    int first_node = 0;  // In `nodes_`.
    int nodes = 0;
    int length = 0;  // Of a row.
    size_t first_pair = 0;
    size_t first_block = 0;
    size_t first_weight = 0;
  };

  void AddNodes(const Problem& problem);
  void FindBundles(const ConstraintSet& set);
  void Pack(const ConstraintSet& set, std::span<const double> scales, Bundle& bundle);
  void CopyInertia(const TreeLdlt& inertia);

  BlockCholesky matrix_;
  std::vector<double> inertia_;  // The matrix's values for M alone.
  std::vector<Place> places_;    // By DOF.
  std::vector<int> padding_;     // The nodes whose second index is no DOF.
  std::vector<Bundle> bundles_;
  std::vector<int> nodes_;
  std::vector<int> pairs_;  // The index of the first of two columns.
  std::vector<size_t> blocks_;
  std::vector<double> weights_;
  std::vector<double> product_;  // D·J, of one bundle.
  std::vector<int> row_nodes_;
  std::vector<int> columns_;  // By index: its column in the bundle that is being packed.
};

}  // namespace rodasolo
