// Functions whose own names are lost in their demangled ones.
#include <map>
#include <string>
#include <vector>

using Table = std::map<std::string, std::vector<std::string>>;

namespace {
template <typename Key> struct Index {
  Index() {}
  ~Index() {}
  template <typename Value> bool operator<(const Value &) { return true; }
  template <typename Value> bool operator<<(const Value &) { return true; }
  bool operator>(const Key &) { return true; }
  Key *operator->() { return nullptr; }
  void operator()(const Key &) {}
};
} // namespace

namespace a_rather_long_outer_scope::and_a_long_inner_scope {
struct Parser {
  static void parse(int) {}
};
} // namespace a_rather_long_outer_scope::and_a_long_inner_scope

template <typename Value> Table returnsMuch(Value) { return {}; }
template <int Size> auto compares(const Table &) -> std::enable_if_t<(Size > 1)> {}
std::string tagged() { return ""; }

void withLambda(const Table &All) {
  [](const Table &) {}(All);
}

int main() {
  Table All;
  Index<Table> Keys;
  (void)(Keys < All), (void)(Keys << All), (void)(Keys > All), (void)Keys.operator->();
  Keys(All);
  a_rather_long_outer_scope::and_a_long_inner_scope::Parser::parse(1);
  returnsMuch(1);
  compares<2>(All);
  tagged();
  withLambda(All);
}
