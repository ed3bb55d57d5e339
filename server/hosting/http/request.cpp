#include "tickmarch/server/hosting/http/request.h"

#include <httplib.h>

#include "tickmarch/server/hosting/base/addresses.h"

namespace tickmarch::server {

Result<HttpReply> send_request(const net::Address& to, const HttpRequest& request) {
  httplib::Client client(host_of(to), to.port);
  client.set_connection_timeout(request.timeout);
  client.set_read_timeout(request.timeout);
  client.set_write_timeout(request.timeout);
  if (!request.bearer_token.empty()) client.set_bearer_token_auth(request.bearer_token);

  HttpReply reply;
  httplib::Request call;
  call.method = request.body ? "POST" : "GET";
  call.path = request.path;
  call.body = request.body.value_or("");
  if (request.body) call.set_header("Content-Type", request.content_type);
  call.content_receiver = [&](const char* data, std::size_t size, auto, auto) {
    reply.body.append(data, size);
    return reply.body.size() <= kMaxHttpReplyBytes;
  };
  const httplib::Result result = client.send(call);
  if (!result) {
    const bool reached = result.error() != httplib::Error::Connection &&
                         result.error() != httplib::Error::ConnectionTimeout;
    return fail((reached ? "no HTTP reply from " : "cannot connect to ") + net::to_string(to));
  }
  reply.status = result->status;
  return reply;
}

}  // namespace tickmarch::server
