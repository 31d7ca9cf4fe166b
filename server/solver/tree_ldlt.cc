#include "solver/tree_ldlt.h"

#include <algorithm>

namespace rodasolo {
namespace {

// A pivot this far below its diagonal entry is rounding error, and may even be negative.
constexpr double kMinPivot = 1e-15;

using Matrix6 = std::array<std::array<double, kBaseDofs>, kBaseDofs>;

}  // namespace

void Sparsity::Reset(int size, int bandwidth) {
  size_ = size;
  bandwidth_ = bandwidth;
  slots_.assign(static_cast<size_t>(size) * (bandwidth + 1), 0);
}

void Sparsity::Join(std::span<const int> indices, int offset) {
  for (const int row : indices) {
    for (const int column : indices) {
      if (column < row) Slot(row + offset, column + offset) = 1;
    }
  }
}

void Sparsity::AddFillIn() {
  const auto first_of = [this](int row) { return std::max(kBaseDofs, row - bandwidth_ + 1); };
  // Eliminating a row couples all its columns, and its last column passes that on to its own row.
  for (int row = size_ - 1; row > kBaseDofs; --row) {
    int last = row - 1;
    while (last >= first_of(row) && Slot(row, last) == 0) --last;
    for (int column = first_of(row); column < last; ++column) {
      if (Slot(row, column) != 0) Slot(last, column) = 1;
    }
  }
  starts_.assign(kBaseDofs + 1, 0);
  columns_.clear();
  for (int row = kBaseDofs; row < size_; ++row) {
    for (int column = first_of(row); column <= row; ++column) {
      if (column < row && Slot(row, column) == 0) continue;
      Slot(row, column) = static_cast<int>(columns_.size());
      columns_.push_back(column);
    }
    starts_.push_back(static_cast<int>(columns_.size()));
  }
}

void TreeLdlt::Reset(const Sparsity& sparsity) {
  sparsity_ = &sparsity;
  base_block_ = {};
  base_columns_.resize(sparsity.size());
  std::fill(base_columns_.begin() + kBaseDofs, base_columns_.end(), Vec6{});
  entries_.assign(sparsity.columns_.size(), 0);
}

void TreeLdlt::CopyFrom(const TreeLdlt& other) {
  sparsity_ = other.sparsity_;
  base_block_ = other.base_block_;
  base_columns_.resize(other.base_columns_.size());
  std::copy(other.base_columns_.begin() + kBaseDofs, other.base_columns_.end(),
            base_columns_.begin() + kBaseDofs);
  entries_ = other.entries_;
}

void TreeLdlt::SetSparseBaseColumns(int row, int column, Vec6 values) {
  for (int i = 0; i < kBaseDofs && column + i <= row; ++i) entry(row, column + i) = values[i];
}

void TreeLdlt::Multiply(std::span<const double> x, std::span<double> product) const {
  const int* starts = sparsity_->starts_.data();
  const int* columns = sparsity_->columns_.data();
  const Vec6 x_base = Vec6::Load(x.data());
  Vec6 base_product{};
#pragma GCC unroll 6
  for (int i = 0; i < kBaseDofs; ++i) base_product += x[i] * base_block_[i];
  for (int i = kBaseDofs, slot = 0, size = sparsity_->size(); i < size; ++i, ++slot) {
    const double own = x[i];
    base_product += own * base_columns_[i];
    double sum = base_columns_[i].Dot(x_base);
    for (const int diagonal = starts[i + 1] - 1; slot < diagonal; ++slot) {
      sum += entries_[slot] * x[columns[slot]];
      product[columns[slot]] += entries_[slot] * own;
    }
    product[i] = sum + entries_[slot] * own;
  }
  base_product.Store(product.data());
}

double TreeLdlt::QuadraticForm(std::span<const double> x, int begin, int end) const {
  const Vec6 x_base = Vec6::Load(x.data());
  double total = 0;
  for (int i = begin; i < kBaseDofs; ++i) total += x[i] * base_block_[i].Dot(x_base);
  for (int i = std::max(begin, kBaseDofs); i < end; ++i) {
    const int diagonal = sparsity_->starts_[i + 1] - 1;
    double sum = base_columns_[i].Dot(x_base);
    for (int slot = sparsity_->starts_[i]; slot < diagonal; ++slot) {
      sum += entries_[slot] * x[sparsity_->columns_[slot]];
    }
    total += x[i] * (entries_[diagonal] * x[i] + 2 * sum);
  }
  return total;
}

void TreeLdlt::Factor() {
  const int* starts = sparsity_->starts_.data();
  const int* columns = sparsity_->columns_.data();
  const int size = sparsity_->size();
  min_pivots_.resize(size);
  for (int i = kBaseDofs; i < size; ++i) min_pivots_[i] = kMinPivot * entries_[starts[i + 1] - 1];
  double* entries = entries_.data();
  Vec6* base_columns = base_columns_.data();
#pragma GCC unroll 6
  for (int i = 0; i < kBaseDofs; ++i) min_pivots_[i] = kMinPivot * base_block_[i][i];
  for (int i = size - 1; i >= kBaseDofs; --i) {
    const int first = starts[i];
    const int diagonal = starts[i + 1] - 1;
    const double inverse = 1 / std::max(entries[diagonal], min_pivots_[i]);
    entries[diagonal] = inverse;
    const Vec6 base = base_columns[i];
    base_columns[i] = inverse * base;
    AddOuterProduct(-inverse * base, base, base_block_);
    for (int a = diagonal - 1; a >= first; --a) {
      const double factor = entries[a] * inverse;
      const int* slots = sparsity_->Slots(columns[a]);
      for (int b = first; b <= a; ++b) entries[slots[columns[b]]] -= factor * entries[b];
      base_columns[columns[a]] -= factor * base;
      entries[a] = factor;
    }
  }
  FactorBaseBlock();
}

// Leaves L below the diagonal, and the inverse pivots on it.
void TreeLdlt::FactorBaseBlock() {
  Matrix6 m;
#pragma GCC unroll 6
  for (int i = 0; i < kBaseDofs; ++i) base_block_[i].Store(m[i].data());
#pragma GCC unroll 6
  for (int i = kBaseDofs - 1; i >= 0; --i) {
    const double inverse = 1 / std::max(m[i][i], min_pivots_[i]);
#pragma GCC unroll 6
    for (int a = i - 1; a >= 0; --a) {
      const double factor = m[i][a] * inverse;
#pragma GCC unroll 6
      for (int b = 0; b <= a; ++b) m[a][b] -= factor * m[i][b];
      base_factors_[i][a] = factor;
    }
    base_factors_[i][i] = inverse;
  }
}

inline Vec6 TreeLdlt::SolveBaseBlock(const Vec6& right) const {
  const auto& factors = base_factors_;
  std::array<double, kBaseDofs> x = {right[0], right[1], right[2], right[3], right[4], right[5]};
#pragma GCC unroll 6
  for (int i = kBaseDofs - 1; i >= 0; --i) {
#pragma GCC unroll 6
    for (int j = 0; j < i; ++j) x[j] -= factors[i][j] * x[i];
  }
#pragma GCC unroll 6
  for (int i = 0; i < kBaseDofs; ++i) {
    x[i] *= factors[i][i];
#pragma GCC unroll 6
    for (int j = 0; j < i; ++j) x[i] -= factors[i][j] * x[j];
  }
  return {Double2{x[0], x[1]}, Double2{x[2], x[3]}, Double2{x[4], x[5]}};
}

void TreeLdlt::Solve(std::span<double> x) const {
  const int* starts = sparsity_->starts_.data();
  const int* columns = sparsity_->columns_.data();
  const int size = sparsity_->size();
  const double* entries = entries_.data();
  const Vec6* base_columns = base_columns_.data();
  Vec6 base = Vec6::Load(x.data());
  for (int i = size - 1; i >= kBaseDofs; --i) {
    const double value = x[i];
    if (value == 0) continue;
    base -= value * base_columns[i];
    for (int slot = starts[i], diagonal = starts[i + 1] - 1; slot < diagonal; ++slot) {
      x[columns[slot]] -= entries[slot] * value;
    }
  }
  base = SolveBaseBlock(base);
  base.Store(x.data());
  for (int i = kBaseDofs, slot = 0; i < size; ++i, ++slot) {
    const int diagonal = starts[i + 1] - 1;
    double value = x[i] * entries[diagonal] - base_columns[i].Dot(base);
    for (; slot < diagonal; ++slot) value -= entries[slot] * x[columns[slot]];
    x[i] = value;
  }
}

}  // namespace rodasolo
