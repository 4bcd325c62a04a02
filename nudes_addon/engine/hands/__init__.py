"""What fingers do: they take shapes, and close on things.

    timeline        a hand's keyframes, from its shapes and its holds
    finger_contact  flexes digits until they touch a surface
    grip_styles     the kinds of grip, as data
    grips           the thing that is grasped, and a hold on it
    grip_search     finds the best hold

`body.fingers` defines a hand's space, its unit (a hand is 170 long) and its poses. A pose is 5 by
5, in degrees: for each digit from the thumb, its spread, its twist and its three joints' flexions.
"""
