#include "support/process.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <thread>

#include "support/files.h"

namespace rodasolo::test {

bool Eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

std::string ReadFile(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

Process::Process(const std::string& program, const std::vector<std::string>& arguments,
                 const std::string& terminal) {
  static int count = 0;
  out_ = WriteTempFile("process" + std::to_string(++count) + ".out", "");
  err_ = WriteTempFile("process" + std::to_string(count) + ".err", "");

  std::vector<std::string> words = arguments;
  words.insert(words.begin(), std::filesystem::canonical("/proc/self/exe").parent_path() / program);
  std::vector<char*> pointers(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out_.c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO,
                                   terminal.empty() ? err_.c_str() : terminal.c_str(),
                                   O_WRONLY | O_NOCTTY, 0);
  const int error = posix_spawn(&pid_, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::runtime_error("cannot start " + words[0]);
}

Process::~Process() {
  if (code_) return;
  Signal(SIGKILL);
  waitpid(pid_, nullptr, 0);
}

std::string Process::Address() const {
  const std::string prefix = "listening on ";
  std::string line;
  Eventually([&] { return (line = out()).ends_with('\n'); });
  if (!line.starts_with(prefix)) throw std::runtime_error("it is not listening: " + line + err());
  return line.substr(prefix.size(), line.size() - prefix.size() - 1);
}

void Process::Signal(int number) const {
  if (!code_) kill(pid_, number);
}

int Process::Wait() {
  if (code_) return *code_;
  int status = 0;
  if (!Eventually([&] { return waitpid(pid_, &status, WNOHANG) == pid_; })) {
    throw std::runtime_error("the process did not end: " + err());
  }
  code_ = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  return *code_;
}

ReservedPort::ReservedPort() : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in name{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof name;
  const int on = 1;
  if (setsockopt(socket_, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
      bind(socket_, reinterpret_cast<sockaddr*>(&name), size) != 0 ||
      getsockname(socket_, reinterpret_cast<sockaddr*>(&name), &size) != 0) {
    throw std::runtime_error("cannot reserve a port");
  }
  address_ = "127.0.0.1:" + std::to_string(ntohs(name.sin_port));
}

ReservedPort::~ReservedPort() { close(socket_); }

}  // namespace rodasolo::test
