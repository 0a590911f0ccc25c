#include "vector_add/indexing.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace vector_add {
namespace {

template <typename Thread>
void for_each_thread(unsigned blocks, unsigned threads, const Thread& run) {
  for (unsigned block = 0; block < blocks; ++block) {
    for (unsigned thread = 0; thread < threads; ++thread) {
      run(GridPlace{block, blocks, thread, threads});
    }
  }
}

TEST(Indexing, StridingVisitsEachIndexOnceOnAnyGrid) {
  for (const std::size_t size : {0, 1, 31, 32, 33, 1023, 1025, 7919}) {
    for (const unsigned blocks : {1, 2, 7, 300}) {
      for (const unsigned threads : {1, 33, 256}) {
        std::vector<int> visits(size);
        for_each_thread(blocks, threads, [&](const GridPlace& place) {
          visit_strided(place, size, [&](std::size_t i) { ++visits.at(i); });
        });
        ASSERT_EQ(visits, std::vector<int>(size, 1)) << size << ' ' << blocks << ' ' << threads;
      }
    }
  }
}

TEST(Indexing, DoesNotWrapAt32Bits) {
  const GridPlace last{.block = 0x7ffffffe, .blocks = 0x7fffffff, .thread = 1023, .threads = 1024};
  EXPECT_EQ(grid_stride(last), 2'199'023'254'528U);
  EXPECT_EQ(first_index(last), 2'199'023'254'527U);
  EXPECT_EQ(split_into_packs(0, (1ULL << 35) + 3, 4).packs, 1ULL << 33);
}

TEST(Indexing, BlocksCoverTheDataWithNoneToSpare) {
  EXPECT_EQ(blocks_to_cover(0, 256), 0U);
  EXPECT_EQ(blocks_to_cover(256, 256), 1U);
  EXPECT_EQ(blocks_to_cover(50'000, 256), 196U);
  EXPECT_EQ(blocks_to_cover(SIZE_MAX, 2), SIZE_MAX / 2 + 1);
}

TEST(Indexing, AlignedPacksAndEdgesCoverEachElementOnce) {
  for (const std::size_t element_bytes : {2, 4, 8}) {
    const std::size_t per_pack = pack_bytes / element_bytes;
    for (std::size_t address = 0; address < 32; address += element_bytes) {
      for (std::size_t size = 0; size < 40; ++size) {
        const PackSplit split = split_into_packs(address, size, element_bytes);
        std::vector<int> visits(size);
        for (std::size_t i = 0; i < split.packs * per_pack; ++i) {
          ++visits.at(split.head + i);
        }
        for (std::size_t edge = 0; edge < split.head + split.tail; ++edge) {
          ++visits.at(edge_index(split, per_pack, edge));
        }
        ASSERT_EQ(visits, std::vector<int>(size, 1));
        ASSERT_TRUE(split.packs == 0 || (address + split.head * element_bytes) % pack_bytes == 0);
        ASSERT_LT(std::max(split.head, split.tail), per_pack);
      }
    }
  }
}

}  // namespace
}  // namespace vector_add
