:- module(hunch_outputs,
          [ open_output/4               % +Goal, -Open, -Output, -Value
          ]).

/** <module> Arguments that a goal only produces

If nothing looks at an argument before it is bound, a call with that argument given does all the work of a call
without it, and has the same answers but for a last comparison. Then one grounding serves every value.
*/

:- use_module(analysis).
:- use_module(builtins, [add_arguments/3]).
:- use_module(cuts, [has_cut/1]).
:- autoload(library(lists), [nth1/4]).
:- autoload(library(occurs), [sub_var/2, occurrences_of_var/3]).

%!  open_output(+Goal, -Open, -Output, -Value) is semidet.
%
%   Open is the ground `Module:Body` Goal with its last such argument, Value, replaced by the variable Output.

open_output(Module:Goal, Module:Open, Output, Value) :-
    compound(Goal),
    ground(Goal),
    compound_name_arguments(Goal, Name, Arguments),
    length(Arguments, Arity),
    between(1, Arity, Back),
    Index is Arity + 1 - Back,
    nth1(Index, Arguments, Value, Others),
    \+ mentions_rows(Value),
    nth1(Index, OpenArguments, Output, Others),
    compound_name_arguments(Open, Name, OpenArguments),
    produced_last(Open, Output, Module, []),
    !.

% Seen holds the arguments that are being checked further up, and so may be assumed.
is_output(Predicate, Index, Seen) :-
    (   memberchk(Predicate-Index, Seen)
    ->  true
    ;   Predicate = Module:Name/Arity,
        functor(Head, Name, Arity),
        \+ predicate_property(Module:Head, tabled),
        \+ negative_goal(Module:Head, _),
        forall(program_clause(Predicate, Clause, _), produces(Clause, Index, Module, [Predicate-Index|Seen]))
    ).

produces((Head :- Body), Index, Module, Seen) :-
    arg(Index, Head, Output),
    (   ground(Output)
    ->  \+ has_cut(Body)
    ;   var(Output),
        (   occurrences_of_var(Output, Head, 1)
        ->  produced_last(Body, Output, Module, Seen)
        ;   only_unifies(Body)
        )
    ).

produced_last(Goal, Output, Module, Seen) :-
    nonvar(Goal),
    (   Goal = (First, Rest)
    ->  (   sub_var(Output, First)
        ->  \+ has_cut(Rest),
            (   nonvar(First),
                First = (_ is _)
            ->  true                            % it is a number from here on
            ;   only_unifies(Rest)
            ),
            produced_last(First, Output, Module, Seen)
        ;   produced_last(Rest, Output, Module, Seen)
        )
    ;   Goal = (Result is Expression)
    ->  Result == Output,
        \+ sub_var(Output, Expression)
    ;   Goal = (_ = _)
    ->  true
    ;   Goal = (If -> Then ; Else)
    ->  \+ sub_var(Output, If),
        produced_last(Then, Output, Module, Seen),
        produced_last(Else, Output, Module, Seen)
    ;   Goal = phrase(Body, List)
    ->  add_arguments(Body, [List, []], Call),
        produced_last(Call, Output, Module, Seen)
    ;   occurrences_of_var(Output, Goal, 1),
        classify(Module, Goal, user(Predicate)),
        arg(Index, Goal, Argument),
        Argument == Output
    ->  is_output(Predicate, Index, Seen)
    ).

only_unifies(Goal) :-
    nonvar(Goal),
    (   Goal = (A, B)
    ->  only_unifies(A),
        only_unifies(B)
    ;   ( Goal == true ; Goal = (_ = _) )
    ->  true
    ).
