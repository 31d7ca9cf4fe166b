// Sums the terms of a wheel's reaction over a workgroup, always in the same order.

// The extra column puts the rows in different banks of shared memory.
shared float terms[kReactionSums][kGroupSize + 1U];

// Every invocation must have written its column, before a barrier.
float SumOfTerm(uint term) {
  float sum = 0;
  for (uint lane = 0U; lane < kGroupSize; ++lane) sum += terms[term][lane];
  return sum;
}
