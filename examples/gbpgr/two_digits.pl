% A new task for a trained model, given by a rule alone.

digit(X1, A), digit(X2, B), digit(Y1, C), digit(Y2, D), Sum is 10 * A + B + 10 * C + D
    ==> two_digit_sum([X1, X2], [Y1, Y2], Sum).
