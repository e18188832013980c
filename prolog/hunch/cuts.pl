:- module(hunch_cuts,
          [ cut_shape/3,                % +Module, @Body, -Shape
            has_cut/1                   % @Body
          ]).

/** <module> Where a body's cuts stand among its traced goals
*/

:- use_module(analysis, [goal_traits/3, is_traced/1]).

%!  cut_shape(+Module, @Body, -Shape) is det.
%
%   Shape is `harmless` if only plain goals lead to the cuts, which then act alike in all worlds. Otherwise it is
%   split(Before, After) if the first cut is a conjunct of Body, and else `tangled`.

cut_shape(Module, Body, Shape) :-
    (   \+ traced_before_cut(Body, Module)
    ->  Shape = harmless
    ;   split(Body, Before, After),
        \+ has_cut(Before)
    ->  Shape = split(Before, After)
    ;   Shape = tangled
    ).

%!  has_cut(@Body) is semidet.
%
%   Body has a cut that acts on the clause around it.

has_cut(Body) :-
    (   Body == !
    ->  true
    ;   transparent_part(Body, _, Part),
        has_cut(Part)
    ->  true
    ).

% Part is a direct part of Body that lets cuts through, and Earlier is what runs before it.
transparent_part(Body, Earlier, Part) :-
    nonvar(Body),
    part(Body, Earlier, Part).

part((A, _), true, A).
part((A, B), A, B).
part((A ; _), true, A).
part((A ; B), Earlier, B) :-
    (   nonvar(A),
        ( A = (If -> _) ; A = (If *-> _) )
    ->  Earlier = If
    ;   Earlier = true
    ).
part((If -> Then), If, Then).
part((If *-> Then), If, Then).
part('|'(A, B), true, (A ; B)).
part(_:Goal, true, Goal).

traced_before_cut(Body, Module) :-
    transparent_part(Body, Earlier, Part),
    has_cut(Part),
    (   goal_traits(Module, Earlier, Traits),
        is_traced(Traits)
    ;   Body = Other:_,
        atom(Other)
    ->  traced_before_cut(Part, Other)
    ;   traced_before_cut(Part, Module)
    ),
    !.

split(Body, Before, After) :-
    (   Body == !
    ->  Before = true,
        After = true
    ;   nonvar(Body),
        Body = (A, B),
        (   split(A, Before, Rest)
        ->  After = (Rest, B)
        ;   split(B, Rest, After),
            Before = (A, Rest)
        )
    ).
