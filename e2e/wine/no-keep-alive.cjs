// Wine 8 lacks the socket option for TCP keep-alive, and fails every connection that asks for it, as fetch's do.
require('node:net').Socket.prototype.setKeepAlive = function () {
  return this;
};
