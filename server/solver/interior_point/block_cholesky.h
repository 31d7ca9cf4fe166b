// A sparse symmetric positive definite matrix of dense blocks, and its Cholesky factorisation L·Lᵀ.
//
// The indices are grouped into nodes of 6 (a floating base) or 2 (a pair of joints). The nodes are
// eliminated in order of minimum degree (Tinney and Walker, 1967), which keeps the fill-in low.
// Each has a panel: its columns of the lower triangle, stored one after another without their zero
// blocks.
#pragma once

#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "base/vec6.h"

namespace rodasolo {

inline Double2 LoadPair(const double* from) {
  Double2 pair;
  std::memcpy(&pair, from, sizeof pair);
  return pair;
}

inline void StorePair(double* to, Double2 pair) {
  // Unlike memcpy's bytes, it can alias only doubles.
  using Unaligned = double __attribute__((vector_size(16), aligned(8)));
  *reinterpret_cast<Unaligned*>(to) = pair;
}

inline void AddToPair(double* to, Double2 more) { StorePair(to, LoadPair(to) + more); }

class BlockCholesky {
 public:
  static constexpr int kWide = 6;
  static constexpr int kNarrow = 2;

  // The pattern is built in this order. AddNode returns the new node, whose indices come next.
  void Clear();
  int AddNode(int width);
  void Join(std::span<const int> nodes);  // Couples each with each of the others.
  void Analyze();                         // Also sets the matrix to zero.

  int size() const { return size_; }
  int first_index(int node) const { return nodes_[node].first_index; }
  int width(int node) const { return nodes_[node].width; }
  int rank(int node) const { return nodes_[node].rank; }  // In the order of elimination.

  // Where a block starts in values(). The column's node must not rank above the row's.
  size_t Find(int row_node, int column_node) const;
  // The distance between that block's columns.
  int stride(int column_node) const { return nodes_[column_node].height; }
  std::vector<double>& values() { return values_; }

  // Adds Aᵀ·B to the blocks among some nodes, which are in order of rank. A and B have `depth` rows
  // that cover those nodes. `blocks` has Find's results for the lower triangle, column by column.
  void AddProduct(std::span<const int> nodes, const size_t* blocks, const double* a,
                  const double* b, int row_length, int depth);

  // Replaces the matrix with L. Only Solve may follow.
  void Factor();
  void Solve(std::span<double> x) const;

 private:
  struct Node {
    int first_index = 0;
    int width = 0;
    int rank = -1;
    int degree = 0;    // The total width of its neighbours that are not yet eliminated.
    int height = 0;    // Of its panel, with the diagonal block.
    size_t panel = 0;  // In `values_`.
    // Its blocks below the diagonal in `blocks_`, and the first of their pairs of rows in `pairs_`.
    int first_block = 0;
    int end_block = 0;
    int first_pair = 0;
  };

  struct Block {
    int node = 0;
    int row = 0;  // In the panel.
  };

  void Order();
  void Eliminate(int node);
  template <int Width>
  void FactorPanel(const Node& node);
  template <int Width>
  void SolveForward(const Node& node, double* x) const;
  template <int Width>
  void SolveBackward(const Node& node, double* x) const;

  int size_ = 0;
  std::vector<Node> nodes_;
  std::vector<std::vector<int>> neighbours_;  // By node. It never shrinks, and keeps its memory.
  std::vector<int> order_;
  std::vector<Block> blocks_;
  std::vector<int> pairs_;      // The index of the first of two rows.
  std::vector<double> values_;  // Once factored, a diagonal entry is the inverse of L's.
  std::vector<double> min_pivots_;
  std::vector<std::pair<int, int>> queue_;  // A heap of degrees and nodes, some of them outdated.
  std::vector<int> merged_;
};

}  // namespace rodasolo
