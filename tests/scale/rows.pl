% Row N is of class N mod 3, under noise that is the same in every process.

:- dataset(x, rows(Row, ( between(0, 119, N),
                          findall(V, ( between(0, 2, K), V is 1 - sign(abs(N mod 3 - K)) + 0.6 * sin(7 * N + 3 * K * N) ), Row) ))).

class(N, Class) :- Index is N mod 3, nth0(Index, [a,b,c], Class).

%!  run(+Task, +Options) is det.

run(Task, Options) :-
    task(Task, Goal, Examples, Own),
    append([Options, Own, [epochs(3), batch(7), learning_rate(0.02), threads(1), progress(false)]], All),
    train(Goal, Examples, All).

% Trains all that processes can share, and prints what the model then says.
run_shared :-
    forall(( task(Task, _, _, _), \+ memberchk(Task, [dropout, batch_norm]) ), run(Task, [monitor(print_loss)])),
    forall(figure(Number), writeln(Number)).

print_loss(Progress) :-
    forall(( member(Key, [loss, accepted, validation]), get_dict(Key, Progress, Number) ), writeln(Number)).
