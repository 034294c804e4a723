kernel void second(device int *values, uint i [[thread_position_in_grid]])
{
    values[i] = -values[i];
}
