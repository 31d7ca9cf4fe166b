#include "dynamics/sparse_matrix.h"

#include <algorithm>

namespace rodasolo {
namespace {

// A pivot this far below its diagonal entry is rounding error, and may even be negative.
constexpr double kMinPivot = 1e-15;

using Square6 = std::array<std::array<double, kHeadDofs>, kHeadDofs>;

}  // namespace

void Sparsity::Reset(int size) {
  size_ = size;
  slots_.assign(static_cast<size_t>(size) * size, 0);
}

void Sparsity::Join(std::span<const int> indices, int offset) {
  for (const int row : indices) {
    for (const int column : indices) Slot(row + offset, column + offset) = 1;
  }
}

void Sparsity::Close() {
  // Eliminating a row couples all its columns, and its last column passes that on in turn.
  for (int row = size_ - 1; row > kHeadDofs; --row) {
    int last = row - 1;
    while (last >= kHeadDofs && Slot(row, last) == 0) --last;
    for (int column = kHeadDofs; column < last; ++column) {
      if (Slot(row, column) != 0) Slot(last, column) = 1;
    }
  }
  starts_.assign(kHeadDofs + 1, 0);
  columns_.clear();
  for (int row = kHeadDofs; row < size_; ++row) {
    for (int column = kHeadDofs; column <= row; ++column) {
      if (column < row && Slot(row, column) == 0) continue;
      Slot(row, column) = static_cast<int>(columns_.size());
      columns_.push_back(column);
    }
    starts_.push_back(static_cast<int>(columns_.size()));
  }
}

void SparseMatrix::Reset(const Sparsity& sparsity) {
  sparsity_ = &sparsity;
  corner_ = {};
  heads_.resize(sparsity.size());
  std::fill(heads_.begin() + kHeadDofs, heads_.end(), Head{});
  tail_.assign(sparsity.columns_.size(), 0);
}

void SparseMatrix::CopyFrom(const SparseMatrix& other) {
  sparsity_ = other.sparsity_;
  corner_ = other.corner_;
  heads_.resize(other.heads_.size());
  std::copy(other.heads_.begin() + kHeadDofs, other.heads_.end(), heads_.begin() + kHeadDofs);
  tail_ = other.tail_;
}

void SparseMatrix::SetSixOfTail(int row, int column, Head values) {
  for (int i = 0; i < kHeadDofs && column + i <= row; ++i) tail(row, column + i) = values[i];
}

void SparseMatrix::Multiply(std::span<const double> x, std::span<double> product) const {
  const int* starts = sparsity_->starts_.data();
  const int* columns = sparsity_->columns_.data();
  const Head x_head = Head::Load(x.data());
  Head head_product{};
#pragma GCC unroll 6
  for (int i = 0; i < kHeadDofs; ++i) head_product += x[i] * corner_[i];
  for (int i = kHeadDofs, slot = 0, size = sparsity_->size(); i < size; ++i, ++slot) {
    const double own = x[i];
    head_product += own * heads_[i];
    double sum = heads_[i].Dot(x_head);
    for (const int diagonal = starts[i + 1] - 1; slot < diagonal; ++slot) {
      sum += tail_[slot] * x[columns[slot]];
      product[columns[slot]] += tail_[slot] * own;
    }
    product[i] = sum + tail_[slot] * own;
  }
  head_product.Store(product.data());
}

double SparseMatrix::QuadraticForm(std::span<const double> x, int begin, int end) const {
  const Head x_head = Head::Load(x.data());
  double total = 0;
  for (int i = begin; i < kHeadDofs; ++i) total += x[i] * corner_[i].Dot(x_head);
  for (int i = std::max(begin, kHeadDofs); i < end; ++i) {
    const int diagonal = sparsity_->starts_[i + 1] - 1;
    double sum = heads_[i].Dot(x_head);
    for (int slot = sparsity_->starts_[i]; slot < diagonal; ++slot) {
      sum += tail_[slot] * x[sparsity_->columns_[slot]];
    }
    total += x[i] * (tail_[diagonal] * x[i] + 2 * sum);
  }
  return total;
}

void SparseMatrix::Factor() {
  const int* starts = sparsity_->starts_.data();
  const int* columns = sparsity_->columns_.data();
  const int size = sparsity_->size();
  least_pivots_.resize(size);
  for (int i = kHeadDofs; i < size; ++i) least_pivots_[i] = kMinPivot * tail_[starts[i + 1] - 1];
  double* tail = tail_.data();
  Head* heads = heads_.data();
#pragma GCC unroll 6
  for (int i = 0; i < kHeadDofs; ++i) least_pivots_[i] = kMinPivot * corner_[i][i];
  for (int i = size - 1; i >= kHeadDofs; --i) {
    const int first = starts[i];
    const int diagonal = starts[i + 1] - 1;
    const double inverse = 1 / std::max(tail[diagonal], least_pivots_[i]);
    tail[diagonal] = inverse;
    const Head head = heads[i];
    heads[i] = inverse * head;
    AddOuterProduct(-inverse * head, head, corner_);
    for (int a = diagonal - 1; a >= first; --a) {
      const double factor = tail[a] * inverse;
      const int* slots = sparsity_->Slots(columns[a]);
      for (int b = first; b <= a; ++b) tail[slots[columns[b]]] -= factor * tail[b];
      heads[columns[a]] -= factor * head;
      tail[a] = factor;
    }
  }
  FactorCorner();
}

// Leaves L below the diagonal, and the inverse pivots on it.
void SparseMatrix::FactorCorner() {
  Square6 m;
#pragma GCC unroll 6
  for (int i = 0; i < kHeadDofs; ++i) corner_[i].Store(m[i].data());
#pragma GCC unroll 6
  for (int i = kHeadDofs - 1; i >= 0; --i) {
    const double inverse = 1 / std::max(m[i][i], least_pivots_[i]);
#pragma GCC unroll 6
    for (int a = i - 1; a >= 0; --a) {
      const double factor = m[i][a] * inverse;
#pragma GCC unroll 6
      for (int b = 0; b <= a; ++b) m[a][b] -= factor * m[i][b];
      corner_factors_[i][a] = factor;
    }
    corner_factors_[i][i] = inverse;
  }
}

inline Head SparseMatrix::SolveCorner(const Head& right) const {
  const auto& factors = corner_factors_;
  std::array<double, kHeadDofs> x = {right[0], right[1], right[2], right[3], right[4], right[5]};
#pragma GCC unroll 6
  for (int i = kHeadDofs - 1; i >= 0; --i) {
#pragma GCC unroll 6
    for (int j = 0; j < i; ++j) x[j] -= factors[i][j] * x[i];
  }
#pragma GCC unroll 6
  for (int i = 0; i < kHeadDofs; ++i) {
    x[i] *= factors[i][i];
#pragma GCC unroll 6
    for (int j = 0; j < i; ++j) x[i] -= factors[i][j] * x[j];
  }
  return {Lanes{x[0], x[1]}, Lanes{x[2], x[3]}, Lanes{x[4], x[5]}};
}

void SparseMatrix::Solve(std::span<double> x) const {
  const int* starts = sparsity_->starts_.data();
  const int* columns = sparsity_->columns_.data();
  const int size = sparsity_->size();
  const double* tail = tail_.data();
  const Head* heads = heads_.data();
  Head head = Head::Load(x.data());
  for (int i = size - 1; i >= kHeadDofs; --i) {
    const double value = x[i];
    if (value == 0) continue;
    head -= value * heads[i];
    for (int slot = starts[i], diagonal = starts[i + 1] - 1; slot < diagonal; ++slot) {
      x[columns[slot]] -= tail[slot] * value;
    }
  }
  head = SolveCorner(head);
  head.Store(x.data());
  for (int i = kHeadDofs, slot = 0; i < size; ++i, ++slot) {
    const int diagonal = starts[i + 1] - 1;
    double value = x[i] * tail[diagonal] - heads[i].Dot(head);
    for (; slot < diagonal; ++slot) value -= tail[slot] * x[columns[slot]];
    x[i] = value;
  }
}

}  // namespace rodasolo
