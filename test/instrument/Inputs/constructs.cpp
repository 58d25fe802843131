// Invokes, landing pads, virtual calls, templates and coroutines.
#include <coroutine>
#include <map>
#include <memory>
#include <string>

volatile int Sink;

struct Shape {
  virtual ~Shape() = default;
  virtual int area() const = 0;
};
template <int Side> struct Square : Shape {
  int area() const override { return Side * Side; }
};

[[gnu::noinline]] void failIf(bool Failed) {
  if (Failed)
    throw std::string("failed");
}

[[gnu::noinline]] int guarded(int N) {
  try {
    std::string Name(N % 40, 'x');
    failIf(N % 3 == 0);
    failIf(N % 5 == 0);
    return Name.size();
  } catch (const std::string &Why) {
    return Why.size();
  }
}

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> Handle;
};

Task steps(int Count) {
  for (int Step = 0; Step < Count; ++Step) {
    if (Step % 3)
      co_await std::suspend_always();
    Sink = Step;
  }
}

int main() {
  std::map<int, std::unique_ptr<Shape>> Shapes;
  for (int N = 0; N < 300; ++N) {
    Shapes[N % 17].reset(N % 4 ? static_cast<Shape *>(new Square<2>) : new Square<3>);
    Sink = Shapes[N % 17]->area() + guarded(N);
  }
  Task Running = steps(50);
  while (!Running.Handle.done())
    Running.Handle.resume();
  Running.Handle.destroy();
}
