% What `./run demo` shows.

:- consult(addition).

% A new rule, which the network was not trained on.
two_digit_addition([X1, X2], [Y1, Y2], Sum) :-
    addition(X1, Y1, Tens), addition(X2, Y2, Units), Sum is 10 * Tens + Units.

two_digit_test([X1, X2], [Y1, Y2], Sum) :-
    between(1000, 1249, N), First is 2 * N, Second is First + 1,
    pair(First, X1, Y1, Tens), pair(Second, X2, Y2, Units), Sum is 10 * Tens + Units.

test_digit(img(I), D) :- between(4000, 4999, I), value(lab(I), D).

demo :-
    format('Training a LeNet on 2,000 pairs of handwritten digits. It is told only their sums.~n~n'),
    train(addition(X, Y, S), training_pair(X, Y, S), [epochs(15), batch(16), seed(1)]),
    format('~nAccuracy on 1,000 held-out pictures:~n'),
    report('digits, which it was never told', digit(P, D), D, test_digit(P, D)),
    report('sums', addition(X, Y, S), S, test_pair(X, Y, S)),
    report('sums of two-digit numbers, by a new rule', two_digit_addition(X, Y, S), S, two_digit_test(X, Y, S)),
    explain_a_correction.

report(What, Goal, Output, Examples) :-
    accuracy(Goal, Output, Examples, Share),
    Percent is 100 * Share,
    format('  ~1f% of ~w~n', [Percent, What]).

explain_a_correction :-
    test_pair(X, Y, Sum),
    addition(X, Y, Predicted),
    Predicted =\= Sum,
    once(abduce(addition(X, Y, Sum), Digits, _)),
    forall(member(digit(Picture, D), Digits), test_digit(Picture, D)),
    !,
    format('~nThe network makes ~q + ~q = ~d. Told that the sum is ~d, logic corrects it:~n~n', [X, Y, Predicted, Sum]),
    format('?- why(~W).~n', [addition(X, Y, Sum), [spacing(next_argument)]]),
    why(addition(X, Y, Sum)).
