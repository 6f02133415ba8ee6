#include "tests/cuda/emulated_block.h"

#include <ucontext.h>

#include <bit>
#include <cmath>
#include <deque>
#include <vector>

#include "gtest/gtest.h"

namespace skiff::cuda {

Position threadIdx;
Position blockIdx;

namespace {

struct PendingCopy {
  float* to;
  std::vector<float> values;
};

struct Thread {
  ucontext_t context = {};
  std::vector<std::byte> stack = std::vector<std::byte>(128 << 10);
  bool has_ended = false;
  // The last is still open.
  std::deque<std::vector<PendingCopy>> groups = {{}};
  // What it gives to its warp's instruction.
  const float* row = nullptr;
  uint32_t operands[6] = {};
};

struct Barrier {
  int arrived = 0;
  int rounds = 0;
};

struct Block {
  const std::function<void()>& run;
  std::vector<Thread> threads;
  std::vector<Lanes<kQuad>> shared;
  Barrier of_block = {};
  Barrier of_warps[32] = {};
  ucontext_t scheduler = {};
};

Block* block = nullptr;

Thread& Own() { return block->threads[threadIdx.x]; }
int Lane() { return static_cast<int>(threadIdx.x % kWarp); }
const Thread& InWarp(int lane) { return block->threads[threadIdx.x - Lane() + lane]; }

void Meet(Barrier& barrier, int members) {
  const int round = barrier.rounds;
  if (++barrier.arrived == members) barrier = {0, round + 1};
  while (barrier.rounds == round) swapcontext(&Own().context, &block->scheduler);
}

void MeetWarp() { Meet(block->of_warps[threadIdx.x / kWarp], kWarp); }

void ExpectAligned(const float* first, int floats) {
  EXPECT_EQ(reinterpret_cast<uintptr_t>(first) % (floats * sizeof(float)), 0);
}

void ExpectShared(const float* first, int floats) {
  ExpectAligned(first, floats);
  const int64_t offset = first - SharedMemory();
  ASSERT_TRUE(offset >= 0 && offset + floats <= kQuad * std::ssize(block->shared));
}

}  // namespace

void __syncthreads() { Meet(block->of_block, static_cast<int>(block->threads.size())); }

void RunBlock(unsigned index, int threads, int shared_bytes, const std::function<void()>& thread) {
  Block own{thread, std::vector<Thread>(threads),
            std::vector(shared_bytes / sizeof(Lanes<kQuad>), Lanes<kQuad>::All(NAN))};
  block = &own;
  blockIdx = {index};
  const auto start = [] {
    block->run();
    Own().has_ended = true;
  };
  for (Thread& one : own.threads) {
    getcontext(&one.context);
    one.context.uc_stack = {.ss_sp = one.stack.data(), .ss_flags = 0, .ss_size = one.stack.size()};
    one.context.uc_link = &own.scheduler;
    makecontext(&one.context, start, 0);
  }
  // A warp goes on until it stops for the whole block, so the first get well ahead of the last.
  for (int running = threads; running > 0;) {
    for (int first = 0; first < threads; first += kWarp) {
      for (int seen = -1; std::exchange(seen, own.of_warps[first / kWarp].rounds) !=
                          own.of_warps[first / kWarp].rounds;) {
        for (int i = first; i < first + kWarp; ++i) {
          if (own.threads[i].has_ended) continue;
          threadIdx.x = i;
          swapcontext(&own.scheduler, &own.threads[i].context);
          if (own.threads[i].has_ended) --running;
        }
      }
    }
  }
  block = nullptr;
}

float* SharedMemory() { return block->shared[0].of; }

void StartCopyOf(int floats, float* to, const float* from, int count) {
  ExpectShared(to, floats);
  ExpectAligned(from, floats);
  PendingCopy& copy = Own().groups.back().emplace_back(to, std::vector<float>(floats));
  std::copy_n(from, count, copy.values.begin());
  std::fill_n(to, floats, NAN);
}

void EndGroupOfCopies() { Own().groups.emplace_back(); }

void AwaitAllCopiesBut(int groups) {
  for (; std::ssize(Own().groups) > groups + 1; Own().groups.pop_front()) {
    for (const PendingCopy& copy : Own().groups.front()) std::ranges::copy(copy.values, copy.to);
  }
}

void LoadBlocks(const float* row, float (&blocks)[4]) {
  ExpectShared(row, kQuad);
  Own().row = row;
  MeetWarp();
  for (int i = 0; i < 4; ++i) blocks[i] = InWarp(8 * i + Lane() / 4).row[Lane() % 4];
  MeetWarp();
}

uint32_t AsTf32(float value) { return std::bit_cast<uint32_t>(value); }

void MultiplyTf32(const uint32_t (&left)[4], uint32_t right0, uint32_t right1, float& top0,
                  float& top1, float& bottom0, float& bottom1) {
  std::ranges::copy(std::array{left[0], left[1], left[2], left[3], right0, right1}, Own().operands);
  MeetWarp();
  const auto operand = [](int line, int term, int first) {
    const uint32_t bits = InWarp(line % 8 * 4 + term % 4).operands[first];
    return std::bit_cast<float>(bits & 0xFFFFE000);
  };
  float* const sums[] = {&top0, &top1, &bottom0, &bottom1};
  for (int i = 0; i < 4; ++i) {
    const int row = Lane() / 4 + i / 2 * 8;
    const int column = Lane() % 4 * 2 + i % 2;
    for (int term = 0; term < 8; ++term)
      *sums[i] += operand(row, term, row / 8 + term / 4 * 2) * operand(column, term, 4 + term / 4);
  }
  MeetWarp();
}

}  // namespace skiff::cuda
