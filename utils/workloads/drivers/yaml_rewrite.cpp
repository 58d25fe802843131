//===- yaml_rewrite.cpp - Read, regroup and write YAML records ------------===//
//
// usage: yaml-cpp FILE
//
//===----------------------------------------------------------------------===//

#include "yaml-cpp/yaml.h"
#include <iostream>
#include <map>
#include <vector>

int main(int NumArguments, char **Arguments) {
  if (NumArguments != 2)
    return 2;
  std::map<std::string, std::vector<YAML::Node>> ByOwner;
  for (YAML::Node Record : YAML::LoadFile(Arguments[1])) {
    ByOwner[Record["owner"].as<std::string>()].push_back(Record);
    Record.remove("owner");
    Record["id"] = Record["id"].as<int>() + 1;
  }
  YAML::Emitter Output;
  Output << ByOwner;
  std::cout << Output.c_str() << '\n';
  return !Output.good();
}
