// A bot in JavaScript: seatview eval dominoes "cmd:node examples/program_bot.js" random
//
// It reads one line of JSON, and answers with one. See docs/agents.md.

const readline = require("readline");

// The first legal move, by its name. A better bot reads request.view.
function choose(request) {
  return request.legal_names[0];
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  if (request.type === "hello") {
    console.error(`Playing ${request.game}`); // standard output is for answers alone
    console.log(JSON.stringify({ protocol: 1 }));
  } else {
    console.log(JSON.stringify({ id: request.id, action: choose(request) }));
  }
});
