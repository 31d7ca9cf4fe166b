#include "solver/interior_point/block_cholesky.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <iterator>
#include <ranges>

namespace rodasolo {
namespace {

// A pivot this far below its diagonal entry is rounding error, and may even be negative.
constexpr double kMinPivotShare = 1e-15;

// C += sign·Aᵀ·B, for a block C of `Rows` × `columns`. The rows of A and B are `length` apart.
template <ptrdiff_t Rows>
[[gnu::always_inline]] inline void AddBlockProduct(double sign, const double* a, const double* b,
                                                   ptrdiff_t length, int depth, int columns,
                                                   double* c, ptrdiff_t stride) {
  for (ptrdiff_t j = 0; j < columns; j += 2) {
    std::array<Double2, Rows / 2> left{};
    std::array<Double2, Rows / 2> right{};
    for (ptrdiff_t k = 0; k < depth; ++k) {
#pragma GCC unroll 3
      for (ptrdiff_t i = 0; i < Rows / 2; ++i) {
        const Double2 pair = LoadPair(a + k * length + 2 * i);
        left[i] += b[k * length + j] * pair;
        right[i] += b[k * length + j + 1] * pair;
      }
    }
#pragma GCC unroll 3
    for (ptrdiff_t i = 0; i < Rows / 2; ++i) {
      AddToPair(c + j * stride + 2 * i, sign * left[i]);
      AddToPair(c + (j + 1) * stride + 2 * i, sign * right[i]);
    }
  }
}

[[gnu::always_inline]] inline void AddBlockProduct(double sign, const double* a, const double* b,
                                                   int length, int depth, int rows, int columns,
                                                   double* c, int stride) {
  if (rows == BlockCholesky::kWide) {
    AddBlockProduct<BlockCholesky::kWide>(sign, a, b, length, depth, columns, c, stride);
  } else {
    AddBlockProduct<BlockCholesky::kNarrow>(sign, a, b, length, depth, columns, c, stride);
  }
}

}  // namespace

void BlockCholesky::Clear() {
  size_ = 0;
  nodes_.clear();
}

int BlockCholesky::AddNode(int width) {
  const size_t node = nodes_.size();
  nodes_.push_back({.first_index = size_, .width = width});
  size_ += width;
  if (neighbours_.size() == node) neighbours_.emplace_back();
  neighbours_[node].clear();
  return static_cast<int>(node);
}

void BlockCholesky::Join(std::span<const int> nodes) {
  for (const int node : nodes) {
    std::vector<int>& list = neighbours_[node];
    for (const int other : nodes) {
      if (other == node) continue;
      const auto at = std::ranges::lower_bound(list, other);
      if (at == list.end() || *at != other) list.insert(at, other);
    }
  }
}

// Eliminating a node couples all its neighbours. Its own list is then its panel's pattern.
void BlockCholesky::Eliminate(int node) {
  nodes_[node].rank = static_cast<int>(order_.size());
  order_.push_back(node);
  for (const int other : neighbours_[node]) {
    std::vector<int>& list = neighbours_[other];
    merged_.clear();
    std::ranges::set_union(list, neighbours_[node], std::back_inserter(merged_));
    list.clear();
    int degree = 0;
    for (const int each : merged_) {
      if (each == node || each == other) continue;
      list.push_back(each);
      degree += nodes_[each].width;
    }
    if (std::exchange(nodes_[other].degree, degree) == degree) continue;
    queue_.emplace_back(degree, other);
    std::ranges::push_heap(queue_, std::greater());
  }
}

void BlockCholesky::Order() {
  order_.clear();
  queue_.clear();
  for (int node = 0; node < std::ssize(nodes_); ++node) {
    for (const int other : neighbours_[node]) nodes_[node].degree += nodes_[other].width;
    queue_.emplace_back(nodes_[node].degree, node);
  }
  std::ranges::make_heap(queue_, std::greater());
  while (order_.size() < nodes_.size()) {
    std::ranges::pop_heap(queue_, std::greater());
    const auto [degree, node] = queue_.back();
    queue_.pop_back();
    if (nodes_[node].rank < 0 && nodes_[node].degree == degree) Eliminate(node);
  }
}

void BlockCholesky::Analyze() {
  Order();
  blocks_.clear();
  pairs_.clear();
  size_t count = 0;
  for (const int index : order_) {
    Node& node = nodes_[index];
    std::ranges::sort(neighbours_[index], {}, [this](int other) { return rank(other); });
    node.first_block = static_cast<int>(blocks_.size());
    node.first_pair = static_cast<int>(pairs_.size());
    node.height = node.width;
    for (const int other : neighbours_[index]) {
      blocks_.push_back({other, node.height});
      node.height += width(other);
      for (int i = 0; i < width(other); i += 2) pairs_.push_back(first_index(other) + i);
    }
    node.end_block = static_cast<int>(blocks_.size());
    node.panel = count;
    count += static_cast<size_t>(node.width) * node.height;
  }
  values_.assign(count, 0);
  min_pivots_.resize(size_);
}

size_t BlockCholesky::Find(int row_node, int column_node) const {
  const Node& column = nodes_[column_node];
  if (row_node == column_node) return column.panel;
  return column.panel + std::ranges::lower_bound(blocks_.begin() + column.first_block,
                                                 blocks_.begin() + column.end_block, rank(row_node),
                                                 {},
                                                 [this](const Block& at) { return rank(at.node); })
                            ->row;
}

void BlockCholesky::AddProduct(std::span<const int> nodes, const size_t* blocks, const double* a,
                               const double* b, int row_length, int depth) {
  for (size_t j = 0; j < nodes.size(); ++j) {
    const Node& column = nodes_[nodes[j]];
    const double* part = a;
    for (const int row : nodes.subspan(j)) {
      AddBlockProduct(1, part, b, row_length, depth, width(row), column.width, &values_[*blocks++],
                      column.height);
      part += width(row);
    }
    a += column.width;
    b += column.width;
  }
}

// Factors a panel, and subtracts its outer product from the later ones.
template <int Width>
void BlockCholesky::FactorPanel(const Node& node) {
  double* const panel = &values_[node.panel];
  const ptrdiff_t height = node.height;
#pragma GCC unroll 6
  for (ptrdiff_t j = 0; j < Width; ++j) {
    double* const column = panel + j * height;
    std::array<double, Width> row{};
    double pivot = column[j];
    for (ptrdiff_t k = 0; k < j; ++k) {
      row[k] = panel[k * height + j];
      pivot -= row[k] * row[k];
    }
    const double inverse = 1 / std::sqrt(std::max(pivot, min_pivots_[node.first_index + j]));
    for (ptrdiff_t i = j / 2 * 2; i < height; i += 2) {
      Double2 pair = LoadPair(column + i);
      for (ptrdiff_t k = 0; k < j; ++k) pair -= row[k] * LoadPair(panel + k * height + i);
      StorePair(column + i, inverse * pair);
    }
    column[j] = inverse;
  }

  const Block* const end = blocks_.data() + node.end_block;
  for (const Block* column = blocks_.data() + node.first_block; column != end; ++column) {
    const Node& target = nodes_[column->node];
    const Block* found = blocks_.data() + target.first_block;
    for (const Block* row = column; row != end; ++row) {
      while (row != column && found->node != row->node) ++found;
      AddBlockProduct(-1, panel + row->row, panel + column->row, node.height, Width,
                      width(row->node), target.width,
                      &values_[target.panel + (row == column ? 0 : found->row)], target.height);
    }
  }
}

void BlockCholesky::Factor() {
  for (const Node& node : nodes_) {
    for (int j = 0; j < node.width; ++j) {
      const size_t diagonal = node.panel + static_cast<size_t>(j) * (node.height + 1);
      min_pivots_[node.first_index + j] = kMinPivotShare * values_[diagonal];
    }
  }
  for (const int index : order_) {
    const Node& node = nodes_[index];
    node.width == kWide ? FactorPanel<kWide>(node) : FactorPanel<kNarrow>(node);
  }
}

template <int Width>
void BlockCholesky::SolveForward(const Node& node, double* x) const {
  const double* const panel = &values_[node.panel];
  const ptrdiff_t height = node.height;
  std::array<double, Width> own{};
#pragma GCC unroll 6
  for (ptrdiff_t j = 0; j < Width; ++j) {
    double value = x[node.first_index + j];
    for (ptrdiff_t k = 0; k < j; ++k) value -= panel[k * height + j] * own[k];
    x[node.first_index + j] = own[j] = value * panel[j * height + j];
  }
  const int* index = pairs_.data() + node.first_pair;
  for (ptrdiff_t i = Width; i < height; i += 2) {
    Double2 sum = own[0] * LoadPair(panel + i);
    for (ptrdiff_t j = 1; j < Width; ++j) sum += own[j] * LoadPair(panel + j * height + i);
    AddToPair(x + *index++, -sum);
  }
}

template <int Width>
void BlockCholesky::SolveBackward(const Node& node, double* x) const {
  const double* const panel = &values_[node.panel];
  const ptrdiff_t height = node.height;
  std::array<Double2, Width> sums{};
  const int* index = pairs_.data() + node.first_pair;
  for (ptrdiff_t i = Width; i < height; i += 2) {
    const Double2 known = LoadPair(x + *index++);
    for (ptrdiff_t j = 0; j < Width; ++j) sums[j] += known * LoadPair(panel + j * height + i);
  }
  double* const own = x + node.first_index;
#pragma GCC unroll 6
  for (ptrdiff_t j = Width - 1; j >= 0; --j) {
    double value = own[j] - (sums[j][0] + sums[j][1]);
    for (ptrdiff_t k = Width - 1; k > j; --k) value -= panel[j * height + k] * own[k];
    own[j] = value * panel[j * height + j];
  }
}

void BlockCholesky::Solve(std::span<double> x) const {
  for (const int index : order_) {
    const Node& node = nodes_[index];
    node.width == kWide ? SolveForward<kWide>(node, x.data())
                        : SolveForward<kNarrow>(node, x.data());
  }
  for (const int index : std::views::reverse(order_)) {
    const Node& node = nodes_[index];
    node.width == kWide ? SolveBackward<kWide>(node, x.data())
                        : SolveBackward<kNarrow>(node, x.data());
  }
}

}  // namespace rodasolo
