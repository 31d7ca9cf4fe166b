#include "solver/interior_point/newton_system.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <type_traits>
#include <utility>

namespace rodasolo {
namespace {

// Calls use(pairs), with a constant for the usual lengths of a row, so that its loops unroll.
template <typename Use>
void WithPairCount(int length, const Use& use) {
  switch (length / 2) {
    case 1:
      return use(std::integral_constant<ptrdiff_t, 1>());
    case 3:
      return use(std::integral_constant<ptrdiff_t, 3>());
    case 4:
      return use(std::integral_constant<ptrdiff_t, 4>());
    case 6:
      return use(std::integral_constant<ptrdiff_t, 6>());
    case 7:
      return use(std::integral_constant<ptrdiff_t, 7>());
    case 8:
      return use(std::integral_constant<ptrdiff_t, 8>());
    default:
      return use(ptrdiff_t{length / 2});
  }
}

}  // namespace

// A joint shares a node with its parent if it can, since a contact that acts on it acts on both.
void NewtonSystem::AddNodes(const Problem& problem) {
  matrix_.Clear();
  padding_.clear();
  places_.assign(problem.change.size(), {});
  for (const BodyDofs& body : problem.bodies) {
    const int base = matrix_.AddNode(BlockCholesky::kWide);
    for (int i = 0; i < kBaseDofs; ++i)
      places_[body.offset + i] = {base, matrix_.first_index(base) + i};
    for (int dof = body.offset + body.dofs - 1; dof >= body.offset + kBaseDofs; --dof) {
      if (places_[dof].node >= 0) continue;
      const int node = matrix_.AddNode(BlockCholesky::kNarrow);
      places_[dof] = {node, matrix_.first_index(node)};
      const std::span<const int> columns = problem.inertia.sparsity().Columns(dof);
      if (columns.size() > 1 && places_[columns.end()[-2]].node < 0) {
        places_[columns.end()[-2]] = {node, matrix_.first_index(node) + 1};
      } else {
        padding_.push_back(node);
      }
    }
  }
  std::array<int, 2> last = {};
  problem.inertia.ForEachEntry([&](int row, int column, double value) {
    if (value == 0) return;
    const std::array pair = {places_[row].node, places_[column].node};
    if (pair[0] != pair[1] && std::exchange(last, pair) != pair) matrix_.Join(pair);
  });
}

void NewtonSystem::FindBundles(const ConstraintSet& set) {
  bundles_.clear();
  nodes_.clear();
  for (int i = 0; i < set.size(); ++i) {
    const ConstraintRow& row = set.rows[i];
    row_nodes_.clear();
    if (row.has_base) row_nodes_.push_back(0);
    for (const JacobianEntry& entry : set.EntriesOf(row)) {
      const int node = places_[entry.dof].node;
      if (std::ranges::find(row_nodes_, node) == row_nodes_.end()) row_nodes_.push_back(node);
    }
    if (bundles_.empty() ||
        !std::ranges::equal(row_nodes_, std::span(nodes_).subspan(bundles_.back().first_node))) {
      bundles_.push_back({.first_row = i,
                          .first_node = static_cast<int>(nodes_.size()),
                          .nodes = static_cast<int>(row_nodes_.size())});
      for (const int node : row_nodes_) bundles_.back().length += matrix_.width(node);
      nodes_.insert(nodes_.end(), row_nodes_.begin(), row_nodes_.end());
      matrix_.Join(row_nodes_);
    }
    ++bundles_.back().rows;
  }
}

void NewtonSystem::Pack(const ConstraintSet& set, std::span<const double> scales, Bundle& bundle) {
  const std::span<int> nodes = std::span(nodes_).subspan(bundle.first_node, bundle.nodes);
  std::ranges::sort(nodes, {}, [this](int node) { return matrix_.rank(node); });
  bundle.first_pair = pairs_.size();
  bundle.first_block = blocks_.size();
  bundle.first_weight = weights_.size();
  int column = 0;
  for (size_t j = 0; j < nodes.size(); ++j) {
    for (const int row : nodes.subspan(j)) blocks_.push_back(matrix_.Find(row, nodes[j]));
    for (int i = 0; i < matrix_.width(nodes[j]); ++i) {
      const int index = matrix_.first_index(nodes[j]) + i;
      columns_[index] = column++;
      if (i % 2 == 0) pairs_.push_back(index);
    }
  }
  const size_t count = static_cast<size_t>(bundle.rows) * bundle.length;
  weights_.resize(weights_.size() + count);
  if (product_.size() < count) product_.resize(count);
  double* weights = weights_.data() + bundle.first_weight;
  for (int i = bundle.first_row; i < bundle.first_row + bundle.rows; ++i) {
    const ConstraintRow& row = set.rows[i];
    if (row.has_base) (scales[i] * row.base_jacobian).Store(weights + columns_[0]);
    for (const auto& [dof, weight] : set.EntriesOf(row))
      weights[columns_[IndexOf(dof)]] += scales[i] * weight;
    weights += bundle.length;
  }
}

void NewtonSystem::CopyInertia(const TreeLdlt& inertia) {
  std::vector<double>& values = matrix_.values();
  inertia.ForEachEntry([&](int first, int second, double value) {
    if (value == 0) return;
    Place row = places_[first];
    Place column = places_[second];
    if (row.node == column.node ? row.index < column.index
                                : matrix_.rank(row.node) < matrix_.rank(column.node)) {
      std::swap(row, column);
    }
    const size_t across = column.index - matrix_.first_index(column.node);
    values[matrix_.Find(row.node, column.node) + across * matrix_.stride(column.node) + row.index -
           matrix_.first_index(row.node)] = value;
  });
  for (const int node : padding_) values[matrix_.Find(node, node) + matrix_.stride(node) + 1] = 1;
  inertia_ = values;
}

void NewtonSystem::Build(const Problem& problem, std::span<const double> scales) {
  AddNodes(problem);
  FindBundles(problem.rows);
  matrix_.Analyze();
  CopyInertia(problem.inertia);
  pairs_.clear();
  blocks_.clear();
  weights_.clear();
  columns_.resize(size());
  // Bundles of one shape in a row let the processor predict the lengths of their loops.
  std::ranges::sort(bundles_, {}, [](const Bundle& bundle) {
    return std::tuple(bundle.length, bundle.nodes, bundle.rows, bundle.first_row);
  });
  for (Bundle& bundle : bundles_) Pack(problem.rows, scales, bundle);
}

void NewtonSystem::Multiply(std::span<const double> x, std::span<double> rows) const {
  for (const Bundle& bundle : bundles_) {
    WithPairCount(bundle.length, [&](auto pairs) {
      const int* const indices = pairs_.data() + bundle.first_pair;
      const double* weights = weights_.data() + bundle.first_weight;
      for (double& row : rows.subspan(bundle.first_row, bundle.rows)) {
        Double2 sum{};
        for (ptrdiff_t k = 0; k < pairs; ++k)
          sum += LoadPair(weights + 2 * k) * LoadPair(&x[indices[k]]);
        row = sum[0] + sum[1];
        weights += 2 * pairs;
      }
    });
  }
}

void NewtonSystem::AddTransposed(std::span<const double> rows, std::span<double> x) const {
  for (const Bundle& bundle : bundles_) {
    WithPairCount(bundle.length, [&](auto pairs) {
      const int* const indices = pairs_.data() + bundle.first_pair;
      const double* weights = weights_.data() + bundle.first_weight;
      for (const double row : rows.subspan(bundle.first_row, bundle.rows)) {
        for (ptrdiff_t k = 0; k < pairs; ++k)
          AddToPair(&x[indices[k]], row * LoadPair(weights + 2 * k));
        weights += 2 * pairs;
      }
    });
  }
}

void NewtonSystem::Factor(std::span<const double> diagonal, std::span<const double> cross) {
  matrix_.values() = inertia_;
  for (const Bundle& bundle : bundles_) {
    const double* const weights = weights_.data() + bundle.first_weight;
    WithPairCount(bundle.length, [&](auto pairs) {
      const double* own = weights;
      double* product = product_.data();
      for (int i = bundle.first_row, end = i + bundle.rows; i < end; ++i) {
        const double slope = diagonal[i];
        if (cross[i] == 0) {
          for (ptrdiff_t k = 0; k < pairs; ++k, own += 2, product += 2)
            StorePair(product, slope * LoadPair(own));
          continue;
        }
        const double shared = cross[i];
        const double next_slope = diagonal[++i];
        for (ptrdiff_t k = 0; k < pairs; ++k, own += 2, product += 2) {
          const Double2 first = LoadPair(own);
          const Double2 second = LoadPair(own + 2 * pairs);
          StorePair(product, slope * first + shared * second);
          StorePair(product + 2 * pairs, shared * first + next_slope * second);
        }
        own += 2 * pairs;
        product += 2 * pairs;
      }
    });
    matrix_.AddProduct(std::span(nodes_).subspan(bundle.first_node, bundle.nodes),
                       blocks_.data() + bundle.first_block, weights, product_.data(), bundle.length,
                       bundle.rows);
  }
  matrix_.Factor();
}

}  // namespace rodasolo
