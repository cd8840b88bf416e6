// A reference to a function object that outlives it. Unlike std::function it never allocates,
// which shows on matrices of a few dozen rows.
#pragma once

#include <type_traits>

namespace gpcv {

template <class... Arguments>
class Callback {
 public:
  template <class F, class = std::enable_if_t<!std::is_same_v<F, Callback>>>
  Callback(const F& function)
      : function_(&function), call_([](const void* f, Arguments... arguments) {
          (*static_cast<const F*>(f))(arguments...);
        }) {}

  void operator()(Arguments... arguments) const { call_(function_, arguments...); }

 private:
  const void* function_;
  void (*call_)(const void*, Arguments...);
};

}  // namespace gpcv
