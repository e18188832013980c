% Sums of MNIST digits by variational EM, beside a network that predicts the sum directly.
%
%     hunch query digits.pl 'load_digits("DATA/mnist"), experiment(30000, [], Figures)'

:- use_module(library(hunch)).
:- include('../../kb/digit_concepts').

%!  load_digits(+Folder) is det.

load_digits(Folder) :-
    forall(member(Name-File-Options,
                  [ img-'train-images-idx3'-[shift(2), rotate(10), scale(0.1)], lab-'train-labels-idx1'-[],
                    test_img-'t10k-images-idx3'-[], test_lab-'t10k-labels-idx1'-[]
                  ]),
           ( format(atom(Path), '~w/~w-ubyte.gz', [Folder, File]), dataset(Name, idx(Path), Options) )).

training_pair(Count, img(I), img(J), Sum) :-
    between(1, Count, N), I is 2 * N - 2, J is I + 1,
    value(lab(I), A), value(lab(J), B), Sum is A + B.

test_pair(N, test_img(I), test_img(J), Sum) :-
    dataset_size(test_img, Size), Count is Size // 2,
    between(1, Count, N), I is 2 * N - 2, J is I + 1,
    value(test_lab(I), A), value(test_lab(J), B), Sum is A + B.

test_numbers([X1, X2], [Y1, Y2], Sum) :-
    test_pair(N, X1, Y1, Tens), N mod 2 =:= 1, M is N + 1,
    test_pair(M, X2, Y2, Units), Sum is 10 * Tens + Units.

%!  experiment(+Count:integer, +Options:list, -Figures:dict) is det.
%
%   Trains on Count pairs, with Options for train/3, and measures on the test set. With beta(0), the task network learns
%   alone, and there are no digits to use.

experiment(Count, Options, Figures) :-
    Epochs is max(4, 45000 // Count),
    append(Options, [method(vem), epochs(Epochs), batch(32), learning_rate(0.003)], Settings),
    train(sum(X, Y, S), training_pair(Count, X, Y, S), Settings),
    accuracy(sum(X, Y, S), S, test_pair(_, X, Y, S), Direct),
    (   memberchk(beta(0), Options)
    ->  Figures = figures{task_network: Direct, sums: Direct}
    ;   accuracy(corrected_sum(X, Y, S), S, test_pair(_, X, Y, S), Corrected),
        source_file(experiment(_, _, _), Here),
        absolute_file_name(two_digits, Rule, [relative_to(Here)]),
        consult(Rule),
        accuracy(two_digit_sum(X, Y, S), S, test_numbers(X, Y, S), Transfer),
        Figures = figures{task_network: Direct, sums: Corrected, two_digit_sums: Transfer}
    ).
