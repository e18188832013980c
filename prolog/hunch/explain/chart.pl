:- module(hunch_chart,
          [ chart//3                    % +Title, +Scale, +Series
          ]).

/** <module> Curves over the epochs, as SVG

Positions are percentages, so that a chart takes any width and its text keeps its size.
*/

:- use_module(library(http/html_write)).
:- use_module(html, [each//2]).
:- autoload(library(aggregate), [aggregate_all/3]).
:- autoload(library(apply), [maplist/3]).
:- autoload(library(lists), [member/2]).

%!  chart(+Title:string, +Scale:oneof([plain, percent]), +Series:list(pair))// is det.
%
%   Series has `Name-Points` for each curve, with `Epoch-Value` for each point. Without points there is no chart.

chart(Title, Scale, Series) -->
    { aggregate_all(r(max(X), min(Y), max(Y)), ( member(_-Points, Series), member(X-Y, Points) ), r(Last, Low, High)),
      memberchk(_-[_|_], Series)
    },
    !,
    { tick_step(Last, 6, Step),
      Stride is max(1, Step),
      ticks(0, Last, Stride, Columns),
      ( Scale == percent -> Bottom = Low, Top is max(High, min(1, Low + 0.01)) ; Bottom is min(0, Low), Top = High ),
      tick_step(Top - Bottom, 4, Rise),
      ticks(Bottom, Top, Rise, Rows),
      Frame = frame(Columns, Rows)
    },
    html(figure(class([panel, chart]),
                [ figcaption(Title),
                  \legend(Series),
                  svg([class(plot), role(img), 'aria-label'(Title)],
                      [\rows(Frame, Scale), \columns(Frame), \each(curve(Frame), Series)])
                ])).
chart(_, _, _) --> [].

% 1, 2 or 5 times a power of ten, so that about so many steps cover the span.
tick_step(Span, Count, Step) :-
    Rough is max(Span, 1.0e-6) / Count,
    Power is 10.0 ** floor(log10(Rough)),
    once(( member(Factor, [1, 2, 5, 10]), Step is Factor * Power, Step >= Rough )).

ticks(Low, High, Step, ticks(First, Last, Step)) :-
    First is floor(Low / Step + 1.0e-9),
    Last is max(First + 1, ceiling(High / Step - 1.0e-9)).

tick_values(ticks(First, Last, Step), Values) :-
    findall(Value, ( between(First, Last, Tick), Value is float(Tick * Step) ), Values).

position(frame(Columns, Rows), Epoch-Value, X-Y) :-
    share(Columns, Epoch, Across),
    share(Rows, Value, Up),
    X is round(10000 * Across) / 100.0,
    Y is round(10000 * (1 - Up)) / 100.0.

percent_position(Frame, Point, Left-Top) :-
    position(Frame, Point, X-Y),
    atom_concat(X, '%', Left),
    atom_concat(Y, '%', Top).

share(ticks(First, Last, Step), Value, Share) :-
    Share is (Value / Step - First) / (Last - First).

legend([_]) --> !.
legend(Series) --> html(p(class(legend), \each(key, Series))).

key(Name-_) --> html(span(class([key, Name]), Name)).

rows(Frame, Scale) -->
    { arg(2, Frame, Ticks), tick_values(Ticks, Values) },
    each(row(Frame, Scale), Values).

row(Frame, Scale, Value) -->
    { percent_position(Frame, 0-Value, _-Y),
      ( Scale == percent -> format(string(Text), '~4g%', [100 * Value]) ; format(string(Text), '~4g', [Value]) )
    },
    html([line([x1(0), x2('100%'), y1(Y), y2(Y)], []), text([x(-8), y(Y), dy(4), 'text-anchor'(end)], Text)]).

columns(Frame) -->
    { arg(1, Frame, Ticks), tick_values(Ticks, Values) },
    each(column(Frame), Values),
    html(text([x('50%'), y('100%'), dy(34), 'text-anchor'(middle)], "epoch")).

column(Frame, Epoch) -->
    { percent_position(Frame, Epoch-0, X-_), format(string(Text), '~0f', [Epoch]) },
    html(text([x(X), y('100%'), dy(18), 'text-anchor'(middle)], Text)).

curve(Frame, Name-Points) -->
    { maplist(position(Frame), Points, Positions),
      with_output_to(string(Path), forall(member(X-Y, Positions), format('~w,~w ', [X, Y]))),
      ( length(Points, Count), Count =< 30 -> maplist(percent_position(Frame), Points, Dots) ; Dots = [] )
    },
    html(g(class(Name),
           [svg([viewBox('0 0 100 100'), preserveAspectRatio(none)], polyline(points(Path), [])), \each(dot, Dots)])).

dot(X-Y) --> html(circle([cx(X), cy(Y), r(3)], [])).
