// A symmetric positive definite matrix with the sparsity of a kinematic tree, and its Lᵀ·D·L
// factorisation (Featherstone's). A contact touches only one branch, so eliminating the leaves
// first causes almost no fill-in.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "solver/constraint.h"

namespace rodasolo {

// Which sparse entries may be non-zero, in the matrix or in its factor. The first six columns are
// always dense.
class Sparsity {
 public:
  // `size` is at least kBaseDofs. No two coupled indices differ by `bandwidth` or more, and the
  // memory is proportional to the product of the two.
  void Reset(int size, int bandwidth);
  void Reset(int size) { Reset(size, size); }
  // Couples each of these indices with each of the others.
  void Join(std::span<const int> indices, int offset = 0);
  // Call this after the last Join.
  void AddFillIn();

  int size() const { return size_; }
  // A row's sparse columns in ascending order, ending with the diagonal.
  std::span<const int> Columns(int row) const {
    return {columns_.data() + starts_[row], columns_.data() + starts_[row + 1]};
  }
  // Where each of a row's entries is stored, indexed by column.
  const int* Slots(int row) const { return slots_.data() + static_cast<size_t>(row) * bandwidth_; }

 private:
  friend class TreeLdlt;

  int& Slot(int row, int column) { return slots_[static_cast<size_t>(row) * bandwidth_ + column]; }

  int size_ = 0;
  int bandwidth_ = 0;
  std::vector<int> slots_;  // Before AddFillIn, 1 marks a coupled pair.
  std::vector<int> starts_;
  std::vector<int> columns_;
};

class TreeLdlt {
 public:
  using BaseBlock = std::array<Vec6, kBaseDofs>;

  // Sets it to zero. The sparsity must outlive its use here.
  void Reset(const Sparsity& sparsity);
  void CopyFrom(const TreeLdlt& other);

  // The dense 6 × 6 block of the floating base.
  BaseBlock& base_block() { return base_block_; }
  // For a sparse row: its first six columns, and one entry at or left of the diagonal.
  Vec6& base_columns(int row) { return base_columns_[row]; }
  double& entry(int row, int column) { return entries_[sparsity_->Slots(row)[column]]; }

  // Sets those of the six entries from `column` onward that lie in the lower triangle.
  void SetBaseColumns(int row, int column, const Vec6& values) {
    if (column == 0) {
      (row < kBaseDofs ? base_block_[row] : base_columns_[row]) = values;
    } else {
      SetSparseBaseColumns(row, column, values);
    }
  }

  const Sparsity& sparsity() const { return *sparsity_; }

  // Calls visit(row, column, value) for each stored entry of the lower triangle.
  template <typename Visit>
  void ForEachEntry(const Visit& visit) const {
    for (int row = 0, slot = 0; row < sparsity_->size(); ++row) {
      const Vec6& base = row < kBaseDofs ? base_block_[row] : base_columns_[row];
      for (int column = 0; column < kBaseDofs && column <= row; ++column)
        visit(row, column, base[column]);
      for (const int column : sparsity_->Columns(row)) visit(row, column, entries_[slot++]);
    }
  }

  void Multiply(std::span<const double> x, std::span<double> product) const;
  // xᵀ·this·x over a block of indices [begin, end) that is not coupled to the others.
  double QuadraticForm(std::span<const double> x, int begin, int end) const;

  // Replaces the matrix with its factors, Lᵀ·D·L, from its lower triangle. Only Solve may follow.
  void Factor();
  void Solve(std::span<double> x) const;

 private:
  [[gnu::noinline]] void SetSparseBaseColumns(int row, int column, Vec6 values);
  void FactorBaseBlock();
  Vec6 SolveBaseBlock(const Vec6& right) const;

  const Sparsity* sparsity_ = nullptr;
  BaseBlock base_block_{};
  std::vector<Vec6> base_columns_;
  std::vector<double> entries_;  // Once factored, a diagonal entry is the inverse of its pivot.
  std::array<std::array<double, kBaseDofs>, kBaseDofs> base_factors_{};
  std::vector<double> min_pivots_;
};

}  // namespace rodasolo
