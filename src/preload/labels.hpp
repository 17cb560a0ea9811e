// What each layer of a network is, in the words that tldecode(5) gives under "Layer details".
#ifndef TLD_PRELOAD_LABELS_HPP
#define TLD_PRELOAD_LABELS_HPP

#include <armnn/ArmNN.hpp>

#include <cstdint>
#include <string>
#include <vector>

struct Label {
    uint64_t layer; // its GUID
    const char *key;
    std::string value;
};

// All or none, since a sum of MACs that lacks a layer would mislead. Arm NN throws at a few kinds.
std::vector<Label> label_layers(const armnn::IOptimizedNetwork &network);

#endif
