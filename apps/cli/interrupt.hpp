// Lets a command end in good order on Ctrl-C, or when it is told to terminate.
#pragma once

namespace volery::cli {

/// From now on such a signal only sets `interrupted()`. Another, seconds later, ends the program.
void catch_interrupts();

bool interrupted();

/// Ends the program by the signal that was caught, if any, so that a calling script stops too.
void pass_on_interrupt();

}  // namespace volery::cli
