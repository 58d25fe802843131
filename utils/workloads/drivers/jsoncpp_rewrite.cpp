//===- jsoncpp_rewrite.cpp - Read, regroup and write JSON records ---------===//
//
// usage: jsoncpp FILE
//
//===----------------------------------------------------------------------===//

#include "json/json.h"
#include <fstream>
#include <iostream>

int main(int NumArguments, char **Arguments) {
  if (NumArguments != 2)
    return 2;
  std::ifstream Input(Arguments[1]);
  Json::Value Records, ByOwner;
  Input >> Records;
  for (const Json::Value &Record : Records) {
    Json::Value Copy = Record;
    Copy.removeMember("owner");
    Copy["fields"] = Record.size();
    ByOwner[Record["owner"].asString()].append(std::move(Copy));
  }
  std::cout << Json::writeString(Json::StreamWriterBuilder(), ByOwner) << '\n';
}
