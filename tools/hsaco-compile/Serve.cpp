// Compiles for the Python package, which keeps this process between calls.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A list is its length and then its strings, and a string is its size and then
// its bytes. Both numbers have 64 bits. A request is three lists: the source,
// its name, the working folder and the time limit in microseconds; the options;
// the HSACO_ variables. An answer is one: "1" or "0" for success, the output,
// and the six fields of each diagnostic.

#include "Serve.h"

#include "hsaco/Backend/Files.h"
#include "hsaco/Target/Error.h"
#include "hsaco/hsaco_compiler.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/EndianStream.h"

#include <csignal>
#include <cstdio>
#include <sys/time.h>
#include <unistd.h>

using namespace llvm;
using namespace hsaco;

using List = std::vector<std::string>;

static bool readList(List &list) {
  auto read = [](void *to, size_t size) {
    return std::fread(to, 1, size, stdin) == size;
  };
  support::ulittle64_t size;
  if (!read(&size, sizeof(size)))
    return false;
  list.resize(size);
  return all_of(list, [&](std::string &string) {
    if (!read(&size, sizeof(size)))
      return false;
    string.resize(size);
    return read(string.data(), size);
  });
}

static Error writeList(int descriptor, const List &list) {
  std::string bytes;
  raw_string_ostream stream(bytes);
  support::endian::Writer writer(stream, endianness::little);
  writer.write<uint64_t>(list.size());
  for (const std::string &string : list) {
    writer.write<uint64_t>(string.size());
    stream << string;
  }
  return writeAll(descriptor, bytes);
}

static void replaceVariables(const List &variables) {
  List old;
  for (char **variable = environ; *variable; ++variable)
    if (StringRef(*variable).starts_with("HSACO_"))
      old.push_back(StringRef(*variable).split('=').first.str());
  for (const std::string &name : old)
    unsetenv(name.c_str());
  for (StringRef variable : variables) {
    auto [name, value] = variable.split('=');
    setenv(name.str().c_str(), value.str().c_str(), /*overwrite=*/1);
  }
}

/// LLVM cannot be asked to give up, so the timer ends this process. 0 stops it.
static void setTimer(int64_t microseconds) {
  itimerval timer{{}, {microseconds / 1'000'000, microseconds % 1'000'000}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

static List takeAnswer(hsaco_result *result) {
  size_t size = 0;
  const auto *bytes =
      static_cast<const char *>(hsaco_result_bytes(result, &size));
  List answer{std::to_string(hsaco_result_succeeded(result)), {bytes, size}};
  for (size_t i = 0; const auto *it = hsaco_result_diagnostic(result, i); ++i)
    append_values(answer, it->severity, it->message, it->file,
                  std::to_string(it->line), std::to_string(it->column),
                  it->text);
  hsaco_result_free(result);
  return answer;
}

Error hsaco::serve() {
  // What LLVM prints must not mix with the answers.
  int answers = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::signal(SIGALRM, SIG_DFL);
  sigset_t alarm;
  sigemptyset(&alarm);
  sigaddset(&alarm, SIGALRM);
  pthread_sigmask(SIG_UNBLOCK, &alarm, nullptr);

  std::unique_ptr<hsaco_compiler, decltype(&hsaco_compiler_destroy)> compiler(
      hsaco_compiler_create(0), hsaco_compiler_destroy);
  List head, options, variables;
  while (readList(head) && readList(options) && readList(variables)) {
    int64_t limit = 0;
    if (head.size() != 4 || StringRef(head[3]).getAsInteger(10, limit))
      return makeError("the request is not one of this version's package");
    const std::string &contents = head[0], &name = head[1], &folder = head[2];
    if (chdir(folder.c_str()) != 0)
      return makeError("cannot enter '{0}': {1}", folder,
                       errnoAsErrorCode().message());
    replaceVariables(variables);
    auto words = map_to_vector(options, std::mem_fn(&std::string::c_str));
    words.push_back(nullptr);
    hsaco_source source{contents.data(), contents.size(), name.c_str(),
                        words.data()};
    setTimer(limit);
    hsaco_result *result = hsaco_compile(compiler.get(), &source);
    setTimer(0);
    if (Error error = writeList(answers, takeAnswer(result)))
      return error;
  }
  return Error::success();
}
